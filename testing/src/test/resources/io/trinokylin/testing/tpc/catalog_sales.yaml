model: catalog_sales
fact: tpcds.catalog_sales
joins:
  - {table: tpcds.date_dim, type: left, condition: cs_sold_date_sk = d_date_sk}
  - {table: tpcds.item, type: left, condition: cs_item_sk = i_item_sk}
  - {table: tpcds.call_center, type: left, condition: cs_call_center_sk = cc_call_center_sk}
  - {table: tpcds.customer, type: left, condition: cs_bill_customer_sk = c_customer_sk}
cubes:
  - name: catalog_sales
    dimensions: [cs_sold_date_sk, cs_item_sk, cs_call_center_sk, cs_bill_customer_sk]
    derived:
      [d_date, d_year, d_moy, d_qoy, d_dom, d_month_seq, d_week_seq, d_day_name, i_item_id, i_item_desc, i_product_name, i_brand, i_brand_id,
       i_class, i_category, i_category_id, i_manufact_id, i_manager_id, i_current_price, i_color, c_customer_id, c_first_name, c_last_name,
       c_current_addr_sk]
    measures:
      units: avg(cs_quantity)
      price: avg(cs_sales_price)
      list_price: avg(cs_list_price)
      sales: sum(cs_ext_sales_price)
      paid: avg(cs_net_paid)
      profit: avg(cs_net_profit)
