model: web_sales
fact: tpcds.web_sales
joins:
  - {table: tpcds.date_dim, type: left, condition: ws_sold_date_sk = d_date_sk}
  - {table: tpcds.item, type: left, condition: ws_item_sk = i_item_sk}
  - {table: tpcds.web_site, type: left, condition: ws_web_site_sk = web_site_sk}
  - {table: tpcds.customer, type: left, condition: ws_bill_customer_sk = c_customer_sk}
cubes:
  - name: web_sales
    dimensions: [ws_sold_date_sk, ws_item_sk, ws_web_site_sk, ws_bill_customer_sk]
    derived:
      [d_date, d_year, d_moy, d_qoy, d_dom, d_month_seq, d_week_seq, d_day_name, i_item_id, i_item_desc, i_product_name, i_brand, i_brand_id,
       i_class, i_category, i_category_id, i_manufact_id, i_manager_id, i_current_price, i_color, c_customer_id, c_first_name, c_last_name,
       c_current_addr_sk]
    measures:
      units: avg(ws_quantity)
      price: avg(ws_sales_price)
      list_price: avg(ws_list_price)
      sales: sum(ws_ext_sales_price)
      paid: avg(ws_net_paid)
      profit: avg(ws_net_profit)
