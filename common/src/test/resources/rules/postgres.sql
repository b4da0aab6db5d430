CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy');
CREATE DOMAIN percentage AS numeric(5,2) CHECK (VALUE BETWEEN 0 AND 100);
CREATE TABLE account (
  id serial PRIMARY KEY CHECK (id >= 5000),
  email text NOT NULL CHECK (email LIKE '%@%.%'),
  code varchar(8) NOT NULL UNIQUE CHECK (code ~ '^[A-Z]{3}-[0-9]{4}$'),
  nick varchar(6) NOT NULL CHECK (length(nick) BETWEEN 4 AND 6),
  name text NOT NULL CHECK (btrim(name) <> '' AND char_length(name) <= 12),
  tier smallint NOT NULL DEFAULT 3 CHECK (tier IN (1, 3, 7)),
  "end" int CHECK ("end" < -5 OR "end" > 100000),
  rate percentage NOT NULL,
  born date NOT NULL CHECK (born >= '1930-01-01' AND born <= now() - interval '18 years'),
  feeling mood NOT NULL DEFAULT 'ok' CHECK (feeling <> 'sad'),
  moods mood[] NOT NULL DEFAULT '{}', tags text[] NOT NULL CHECK (cardinality(tags) >= 2), scores numeric(6,2)[], seen timestamptz[],
  options jsonb NOT NULL CHECK (jsonb_typeof(options) = 'array'),
  digest bytea NOT NULL CHECK (octet_length(digest) = 20),
  created timestamptz NOT NULL DEFAULT now(), deleted timestamptz);
CREATE UNIQUE INDEX account_email ON account (lower(email)) WHERE deleted IS NULL;
CREATE UNIQUE INDEX account_nick ON account (lower(nick));
CREATE TABLE booking (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  account_id int NOT NULL REFERENCES account,
  is_primary boolean NOT NULL,
  starts timestamp NOT NULL, ends timestamp NOT NULL,
  status varchar(10) NOT NULL CHECK (status IN ('new', 'paid', 'cancelled')),
  cancelled_at timestamp, reason text,
  price numeric(10,2) NOT NULL CHECK (price > 0), qty int NOT NULL CHECK (qty BETWEEN 2000 AND 2010), total numeric(14,2) NOT NULL,
  discount numeric(10,2) NOT NULL,
  CONSTRAINT ordered CHECK (ends > starts AND ends <= starts + interval '14 days'),
  CONSTRAINT cancelled CHECK ((status = 'cancelled') = (cancelled_at IS NOT NULL)),
  CONSTRAINT paired CHECK ((cancelled_at IS NULL AND reason IS NULL) OR (cancelled_at >= starts AND reason IS NOT NULL)),
  CONSTRAINT computed CHECK (total = price * qty),
  CONSTRAINT bounded CHECK (discount >= 0 AND discount <= price * 0.1));
CREATE UNIQUE INDEX one_primary ON booking (account_id) WHERE is_primary;
CREATE TABLE friend (a int REFERENCES account, b int REFERENCES account, since date CHECK (EXTRACT(year FROM since) = 1999), PRIMARY KEY (a, b), CHECK (a < b));
CREATE TABLE remark (id int PRIMARY KEY, account_id int REFERENCES account, booking_id bigint REFERENCES booking,
  sender int NOT NULL REFERENCES account, recipient int NOT NULL REFERENCES account CHECK (recipient <> sender), body text,
  kind text NOT NULL CHECK (kind SIMILAR TO '(bug|task)[0-9]{2}'),
  CHECK (num_nonnulls(account_id, booking_id) = 1), CHECK (CASE WHEN kind LIKE 'bug%' THEN body IS NOT NULL ELSE true END));
CREATE TABLE event (id bigserial, region text NOT NULL, at timestamptz NOT NULL, amount int, PRIMARY KEY (id, region, at)) PARTITION BY LIST (region);
CREATE TABLE event_eu PARTITION OF event FOR VALUES IN ('de', 'fr') PARTITION BY RANGE (at);
CREATE TABLE event_eu_1 PARTITION OF event_eu FOR VALUES FROM ('2001-01-01') TO ('2001-02-01');
CREATE TABLE event_eu_2 PARTITION OF event_eu FOR VALUES FROM ('2001-02-01') TO ('2001-03-01');
CREATE TABLE event_us PARTITION OF event FOR VALUES IN ('us') PARTITION BY RANGE (at);
CREATE TABLE event_us_1 PARTITION OF event_us FOR VALUES FROM ('2001-02-01') TO ('2001-04-01');
CREATE TABLE shard (id int PRIMARY KEY, amount int) PARTITION BY RANGE (id);
CREATE TABLE shard_1 PARTITION OF shard FOR VALUES FROM (100000) TO (900000);
CREATE TABLE hashed (id int PRIMARY KEY, amount int) PARTITION BY HASH (id);
CREATE TABLE hashed_0 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE hashed_1 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
