# What every pod reads. The URL and the credentials come from the Secret dbloadgen-database.
apiVersion: v1
kind: ConfigMap
metadata:
  name: dbloadgen
data:
  dbloadgen.properties: |
    dbloadgen.workload.config-file=shop
    dbloadgen.connection.url=${url}
    dbloadgen.connection.userName=${username}
    dbloadgen.connection.password=${password}
    dbloadgen.set.seed=1
    dbloadgen.set.referenceDate=2026-01-01
    dbloadgen.set.duration=5m
    dbloadgen.set.rate=30000
