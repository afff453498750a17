model: store_sales
fact: tpcds.store_sales
joins:
  - {table: tpcds.date_dim, type: left, condition: ss_sold_date_sk = d_date_sk}
  - {table: tpcds.item, type: left, condition: ss_item_sk = i_item_sk}
  - {table: tpcds.store, type: left, condition: ss_store_sk = s_store_sk}
  - {table: tpcds.customer, type: left, condition: ss_customer_sk = c_customer_sk}
cubes:
  - name: store_sales
    dimensions: [ss_sold_date_sk, ss_item_sk, ss_store_sk, ss_customer_sk]
    measures:
      units: avg(ss_quantity)
      price: avg(ss_sales_price)
      list_price: avg(ss_list_price)
      sales: sum(ss_ext_sales_price)
      paid: avg(ss_net_paid)
      profit: avg(ss_net_profit)
