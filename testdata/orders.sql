-- Loads the good rows of a dirty file, and pulls out the bad ones.
CREATE VIRTUAL TABLE temp.orders USING flatfile(
  filename = 'testdata/orders.txt', delimiter = '|',
  id     INTEGER NOT NULL,
  item   VARCHAR(40),
  placed DATE FORMAT '%d/%m/%Y',
  price  DECIMAL(10,2),
  qty    INTEGER
);
CREATE TABLE clean(id INTEGER, item TEXT, placed TEXT, price REAL, qty INTEGER);
INSERT INTO clean SELECT * FROM orders WHERE _error IS NULL;

.mode table
SELECT * FROM clean;
SELECT _line, _error, _raw FROM orders WHERE _error IS NOT NULL;
