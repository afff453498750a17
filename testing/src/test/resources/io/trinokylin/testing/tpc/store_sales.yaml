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
    derived:
      [d_date, d_year, d_moy, d_qoy, d_dom, d_month_seq, d_week_seq, d_day_name, i_item_id, i_item_desc, i_product_name, i_brand, i_brand_id,
       i_class, i_category, i_category_id, i_manufact_id, i_manager_id, i_current_price, i_color, c_customer_id, c_first_name, c_last_name,
       c_current_addr_sk, s_store_id, s_store_name, s_company_name, s_company_id, s_state, s_county, s_gmt_offset]
    measures:
      units: avg(ss_quantity)
      price: avg(ss_sales_price)
      list_price: avg(ss_list_price)
      sales: sum(ss_ext_sales_price)
      paid: avg(ss_net_paid)
      profit: avg(ss_net_profit)
