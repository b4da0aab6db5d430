SELECT DATE_TRUNC('minute', ts) AS period, MIN(usage) AS lowest, MAX(usage) AS highest FROM cpu_usage
WHERE host = :hostname AND ts >= :start_time AND ts <= :end_time GROUP BY DATE_TRUNC('minute', ts) ORDER BY 1;
