model: partsupp
fact: tpch.partsupp
joins:
  - {table: tpch.supplier, condition: partsupp.suppkey = supplier.suppkey}
  - {table: tpch.nation, condition: supplier.nationkey = nation.nationkey}
cubes:
  - name: partsupp
    dimensions: [nation.name, partkey]
    measures:
      stock: sum(supplycost * availqty)
