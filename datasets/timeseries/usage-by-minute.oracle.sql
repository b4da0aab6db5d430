SELECT TRUNC(ts, 'MI') AS period, MIN(usage) AS lowest, MAX(usage) AS highest FROM cpu_usage
WHERE host = :hostname AND ts >= TO_TIMESTAMP(:start_time, 'YYYY-MM-DD HH24:MI:SS')
  AND ts <= TO_TIMESTAMP(:end_time, 'YYYY-MM-DD HH24:MI:SS') GROUP BY TRUNC(ts, 'MI') ORDER BY 1;
