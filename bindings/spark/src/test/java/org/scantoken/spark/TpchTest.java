package org.scantoken.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.scantoken.spark.Spark.assertSameRows;
import static org.scantoken.spark.Spark.folder;
import static org.scantoken.spark.Spark.metric;
import static org.scantoken.spark.Spark.read;
import static org.scantoken.spark.Spark.rows;
import static org.scantoken.spark.Spark.run;
import static org.scantoken.spark.Spark.scans;
import static org.scantoken.spark.Spark.session;
import static org.scantoken.spark.Spark.sql;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** TPC-H at a small scale, beside Spark's own Parquet reader. */
final class TpchTest {
  private static String data;
  private static String tablets;

  @BeforeAll
  static void generate() throws Exception {
    data = folder();
    run(
        new ProcessBuilder(
            "tpchgen-cli", "parquet", "-s", "0.01", "--tables", "lineitem,orders", "-o", data));
    tablets = folder();
    sql(
        "CREATE TABLE "
            + Spark.name(tablets)
            + " PARTITIONED BY (bucket(4, l_orderkey)) TBLPROPERTIES ('primary_key' = 'l_orderkey, l_linenumber') AS SELECT * FROM parquet.`"
            + data
            + "/lineitem.parquet`");
    session().read().parquet(data + "/lineitem.parquet").createOrReplaceTempView("theirs");
    session().read().parquet(data + "/orders.parquet").createOrReplaceTempView("orders");
    read(data + "/lineitem.parquet").createOrReplaceTempView("files");
    read(tablets).createOrReplaceTempView("tablets");
  }

  private static List<Dataset<Row>> checked(String query) {
    Dataset<Row> expected = sql(query.replace("lineitem", "theirs"));
    List<Dataset<Row>> ours =
        Stream.of("files", "tablets").map(view -> sql(query.replace("lineitem", view))).toList();
    ours.forEach(actual -> assertSameRows(expected, actual));
    return ours;
  }

  @Test
  void q1IsEqual() {
    checked(
        """
        SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
          sum(l_extendedprice * (1 - l_discount)),
          sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
          avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
        FROM lineitem WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL 90 DAYS GROUP BY 1, 2
        """);
  }

  @Test
  void q6IsEqualAndLeavesSparkNoFilter() {
    for (Dataset<Row> query :
        checked(
            """
        SELECT sum(l_extendedprice * l_discount) FROM lineitem
        WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
          AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24
        """)) {
      String plan = query.queryExecution().executedPlan().toString();
      assertFalse(plan.contains("Filter "), plan);
    }
  }

  @Test
  void aJoinsRunTimeFilterNarrowsTheScanToTheRowsThatJoin() {
    for (Dataset<Row> query :
        checked(
            """
        SELECT /*+ BROADCAST(orders) */ l_orderkey, l_linenumber, l_comment, o_clerk
        FROM lineitem JOIN orders ON l_orderkey = o_orderkey WHERE o_custkey = 370
        """)) {
      assertEquals(metric(query, "rows_returned"), rows(query).size());
    }
  }

  @Test
  void aKeptFilterGivesARunTimeFilterBetweenTwoOfOurTablesUnderAdaptiveExecution() {

    session().conf().set("spark.sql.adaptive.enabled", true);
    try {
      sql("SELECT * FROM " + Spark.name(data + "/orders.parquet") + " WITH (keep_filters = true)")
          .createOrReplaceTempView("our_orders");
      for (Dataset<Row> query :
          checked(
              """
          SELECT /*+ BROADCAST(our_orders) */ l_orderkey, l_linenumber, o_clerk
          FROM lineitem JOIN our_orders ON l_orderkey = o_orderkey WHERE o_custkey = 370
          """)) {
        assertEquals(metric(query, "rows_returned"), rows(query).size());
      }
    } finally {
      session().conf().set("spark.sql.adaptive.enabled", false);
    }
  }

  @Test
  void aKeyLookupReadsOneTablet() {
    Dataset<Row> query = checked("SELECT * FROM lineitem WHERE l_orderkey = 1027").get(1);
    assertEquals(1, scans(query).get(0).inputPartitions().size());
  }
}
