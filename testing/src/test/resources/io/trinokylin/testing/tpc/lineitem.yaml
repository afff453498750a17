model: lineitem
fact: tpch.lineitem
joins:
  - {table: tpch.orders, condition: lineitem.orderkey = orders.orderkey}
  - {table: tpch.customer, condition: orders.custkey = customer.custkey}
  - {table: tpch.supplier, condition: lineitem.suppkey = supplier.suppkey}
  - {table: tpch.part, condition: lineitem.partkey = part.partkey}
  - {table: tpch.partsupp, condition: lineitem.partkey = partsupp.partkey AND lineitem.suppkey = partsupp.suppkey}
  - {table: tpch.nation, alias: supplier_nation, condition: supplier.nationkey = supplier_nation.nationkey}
  - {table: tpch.nation, alias: customer_nation, condition: customer.nationkey = customer_nation.nationkey}
  - {table: tpch.region, alias: supplier_region, condition: supplier_nation.regionkey = supplier_region.regionkey}
  - {table: tpch.region, alias: customer_region, condition: customer_nation.regionkey = customer_region.regionkey}
cubes:
  - name: lineitem
    dimensions:
      [returnflag, linestatus, shipdate, commitdate, receiptdate, discount, quantity, shipmode, shipinstruct, orderdate, orderpriority,
       lineitem.orderkey, lineitem.partkey, lineitem.suppkey, orders.custkey]
    derived:
      [mktsegment, shippriority, orders.totalprice, supplier_nation.name, customer_nation.name, supplier_region.name, customer_region.name,
       customer.name, customer.acctbal, customer.address, customer.phone, customer.comment, part.name, part.type, brand, container, size]
    measures:
      units: avg(quantity)
      price: avg(extendedprice)
      mean_discount: avg(discount)
      discounts: sum(extendedprice * discount)
      revenue: sum(extendedprice * (1 - discount))
      charge: sum(extendedprice * (1 - discount) * (1 + tax))
      profit: sum(extendedprice * (1 - discount) - supplycost * quantity)
    base_cuboid: false
    cuboids:
      - [shipdate, returnflag, linestatus]
      - [shipdate, discount, quantity]
      - [shipdate, lineitem.orderkey]
      - [shipdate, lineitem.partkey]
      - [shipdate, lineitem.suppkey, orders.custkey]
      - [orderdate, returnflag, lineitem.partkey, lineitem.suppkey, orders.custkey]
      - [shipmode, receiptdate, commitdate, shipdate, orderpriority]
      - [shipmode, shipinstruct, quantity, lineitem.partkey]
