ANALYZE cpu_usage;
