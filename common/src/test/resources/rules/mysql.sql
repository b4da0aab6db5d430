CREATE TABLE account (
  id int AUTO_INCREMENT PRIMARY KEY,
  email varchar(80) NOT NULL CHECK (email LIKE '%@%.%'),
  code varchar(8) NOT NULL UNIQUE CHECK (code REGEXP '^[A-Z]{3}-[0-9]{4}$'),
  name varchar(40) NOT NULL DEFAULT 'it''s' CHECK (trim(name) <> '' AND char_length(name) <= 12),
  tier smallint NOT NULL DEFAULT 3 CHECK (tier IN (1, 3, 7)),
  `end` int CHECK (`end` < -5 OR `end` > 100000),
  path enum('a\\b', 'it''s', 'c') NOT NULL DEFAULT 'c',
  born date NOT NULL CHECK (born BETWEEN '1930-01-01' AND '1940-01-01'),
  options json,
  changed timestamp(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3));
CREATE TABLE booking (
  id bigint AUTO_INCREMENT PRIMARY KEY,
  account_id int NOT NULL,
  starts datetime NOT NULL, ends datetime NOT NULL,
  status varchar(10) NOT NULL CHECK (status IN ('new', 'paid', 'cancelled')),
  cancelled_at datetime, reason text,
  price decimal(10,2) NOT NULL CHECK (price > 0), qty int NOT NULL CHECK (qty BETWEEN 2000 AND 2010), total decimal(14,2) NOT NULL,
  FOREIGN KEY (account_id) REFERENCES account (id),
  CONSTRAINT ordered CHECK (ends > starts AND ends <= starts + INTERVAL 14 DAY),
  CONSTRAINT cancelled CHECK ((status = 'cancelled') = (cancelled_at IS NOT NULL)),
  CONSTRAINT paired CHECK ((cancelled_at IS NULL) = (reason IS NULL)),
  CONSTRAINT computed CHECK (total = price * qty));
CREATE TABLE event (id bigint AUTO_INCREMENT, at date NOT NULL, amount int, PRIMARY KEY (id, at))
  PARTITION BY RANGE (YEAR(at)) (PARTITION p0 VALUES LESS THAN (2001), PARTITION p1 VALUES LESS THAN (2003));
CREATE TABLE shard (id int, region varchar(2), amount int, PRIMARY KEY (id, region))
  PARTITION BY LIST COLUMNS (region) (PARTITION eu VALUES IN ('de', 'fr'), PARTITION us VALUES IN ('us'));
