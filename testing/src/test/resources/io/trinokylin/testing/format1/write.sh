#!/usr/bin/env bash
# Writes home.zip for UpgradeTest. The argument is bin/cube-builder of release 0.1.0 (commit 42f6e56).
set -euo pipefail
archive=$(dirname "$(readlink -f "$0")")/home.zip
builder=$(readlink -f "$1")
TRINO_KYLIN_HOME=$(mktemp -d)
export TRINO_KYLIN_HOME
cd "$TRINO_KYLIN_HOME"

"$builder" models
echo hive.insert-existing-partitions-behavior=OVERWRITE >>etc/catalog/hive.properties
"$builder" serve --port 0 &
server=$!
until [[ -f var/serve.url ]]; do sleep 1; done
sql() { "$builder" --catalog hive sql "$1"; }
# A file's version includes its time, which the test sets to the same after unpacking.
settle() { find data/warehouse -type f -exec touch --date=@1700000000 {} +; }

sql "CREATE SCHEMA old"
sql "CREATE TABLE old.late WITH (partitioned_by = ARRAY['src']) AS SELECT * FROM (VALUES
  (DATE '2024-01-01', 10, 'a'), (DATE '2024-01-10', 200, 'b'), (DATE '2024-02-10', 5, 'c')) t(dt, v, src)"
sql "CREATE TABLE old.store AS SELECT * FROM (VALUES (0, 'east'), (1, 'west')) t(id, region)"
sql "CREATE TABLE old.sales WITH (partitioned_by = ARRAY['dt']) AS SELECT n % 3 store_id, 'u' || CAST(n % 70 AS varchar) buyer,
  n qty, CAST(n AS decimal(30, 2)) price, DATE '2024-01-30' + n % 4 * INTERVAL '1' DAY dt FROM UNNEST(sequence(1, 4000)) t(n)"
cat >var/late.yaml <<'END'
{model: late, fact: old.late, partition: {column: dt}, cubes: [{name: late, dimensions: [dt], measures: {v: sum(v)}}]}
END
cat >var/sales.yaml <<'END'
model: sales
fact: old.sales
joins: [{table: old.store, type: left, condition: store_id = id}]
partition: {column: dt}
cubes:
  - name: sales
    dimensions: [dt, store_id]
    derived: [region]
    measures:
      price: avg(price)
      spread: stddev(qty)
      least: min(buyer)
      buyers: count(DISTINCT buyer)
      quantities: approx_distinct(qty)
      best: top_n(sum(qty), buyer, 50)
  - {name: ranks, dimensions: [dt], measures: {ranks: approx_percentile(qty)}}
END
settle
"$builder" settings segment_size=month
"$builder" apply var/late.yaml
"$builder" apply var/sales.yaml
"$builder" sync
sql "INSERT INTO old.late VALUES (DATE '2024-01-05', 3000, 'a')"
settle
"$builder" sync
"$builder" sql "SELECT sum(v) FROM old.late"
"$builder" sql "SELECT outcome FROM kylin_system.queries"
kill "$server"
wait "$server" || true
rm -f "$archive"
jar --create --no-manifest --file "$archive" etc data store.db*
