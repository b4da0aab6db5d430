-- The server's limit for the work of sbtest.yml: DbLoadgen's statements and commits, with no client and no random values.
-- Each of two sessions has every other key. It deletes from the first half of those and updates the second, in a scattered order.
CREATE OR REPLACE PROCEDURE public.run_changes(client int, row_count int, change_count int, seconds int)
LANGUAGE plpgsql AS $$
DECLARE
  quarter int := change_count / 4;
  half bigint := row_count / 4;
  stride CONSTANT bigint := 104729;
  offsets int[] := ARRAY(SELECT generate_series(0, quarter - 1));
  update_offsets int[] := ARRAY(SELECT generate_series(0, 2 * quarter - 1));
  c_value bpchar := left(repeat('1234567890', 12), 119);
  pad_value bpchar := left(c_value, 59);
  deadline timestamptz := clock_timestamp() + make_interval(secs => seconds);
  n int := 0;
BEGIN
  SET enable_seqscan = off;
  SET enable_bitmapscan = off;
  SET enable_hashjoin = off;
  SET enable_mergejoin = off;
  SET jit = off;
  SET plan_cache_mode = force_generic_plan;
  WHILE clock_timestamp() < deadline LOOP
    INSERT INTO sbtest.sbtest1 SELECT row_count + 2 * (n + i) + client, i, c_value, pad_value FROM (SELECT unnest(offsets) i) v;
    UPDATE sbtest.sbtest1 t SET c = c_value FROM (SELECT unnest(update_offsets) i) v
      WHERE t.id = (2 * (half + (2 * n + i) * stride % half) + client)::int;
    DELETE FROM sbtest.sbtest1 t USING (SELECT unnest(offsets) i) v WHERE t.id = (2 * ((n + i) * stride % half) + client)::int;
    COMMIT;
    n := n + quarter;
  END LOOP;
END $$;
