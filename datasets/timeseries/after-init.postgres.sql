SELECT count(*) AS timescale FROM pg_extension WHERE extname = 'timescaledb' \gset
\if :timescale > 0
  SELECT create_hypertable('cpu_usage', 'ts', if_not_exists => true);
\endif
