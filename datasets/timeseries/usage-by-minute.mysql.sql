SELECT DATE_FORMAT(ts, '%Y-%m-%d %H:%i:00') AS period, MIN(`usage`) AS lowest, MAX(`usage`) AS highest FROM cpu_usage
WHERE host = :hostname AND ts >= :start_time AND ts <= :end_time GROUP BY 1 ORDER BY 1;
