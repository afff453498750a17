-- Queries that the SSB cube does not answer. Most are short, since a fixed cost would show most there.

-- no_model
SELECT count(*) FROM c1 WHERE d_year = 1993;
-- lookup_only
SELECT s_nation, count(*) FROM supplier WHERE s_region = 'ASIA' GROUP BY 1;
-- detail_rows
SELECT lo_orderkey, lo_revenue FROM lineorder WHERE lo_ordermonth = 199401 AND lo_suppkey = 7;
-- missing_measure
SELECT sum(lo_tax) FROM lineorder WHERE lo_ordermonth = 199401 AND lo_discount BETWEEN 4 AND 6;
-- missing_dimension
SELECT lo_shipmode, sum(lo_revenue) FROM lineorder JOIN supplier ON lo_suppkey = s_suppkey WHERE lo_ordermonth = 199401 AND s_region = 'ASIA' GROUP BY 1;
-- missing_cuboid
SELECT lo_discount, c_nation, sum(lo_revenue) FROM lineorder, customer, dates WHERE lo_custkey = c_custkey AND lo_orderdate = d_datekey AND c_region = 'ASIA' AND d_year = 1993 GROUP BY 1, 2;
