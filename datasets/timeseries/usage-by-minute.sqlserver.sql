SELECT CONVERT(CHAR(16), ts, 120) AS period, MIN(usage) AS lowest, MAX(usage) AS highest FROM cpu_usage
WHERE host = :hostname AND ts >= :start_time AND ts <= :end_time GROUP BY CONVERT(CHAR(16), ts, 120) ORDER BY 1;
