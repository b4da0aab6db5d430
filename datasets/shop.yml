# An online shop: eight related tables with realistic values. --scale multiplies the customers and the products.
schema: shop
duration: 30s
workerThreads: 4
operationPct: {insert: 30, update: 60, delete: 10}
tables:
  - {name: categories, preload: 40}
  - {name: suppliers, preload: 200, updateColumns: phone, weight: 0.1}
  - {name: products, preload: "${2000 * scale}", updateColumns: [price, stock], keyDistribution: zipf}
  - {name: customers, preload: "${10000 * scale}", updateColumns: [phone, last_seen]}
  - {name: addresses, preload: "${12000 * scale}", updateColumns: [street, postal_code], weight: 0.5}
  - name: orders
    preload: ${30000 * scale}
    updateColumns: [status, updated_at]
    keyDistribution: latest
    weight: 3
  - name: order_lines
    preload: ${81000 * scale}
    fanOut: {orders: 3}
    updateColumns: quantity
    operationPct: {insert: 65, update: 20, delete: 15}
    weight: 4
  - {name: payments, preload: "${24000 * scale}", updateColumns: [amount, state], weight: 2}
