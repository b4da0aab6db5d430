# The benchmark of a data file. bench/loads.sh generates customer.csv.
tables:
  - {name: customer, preload: data}
