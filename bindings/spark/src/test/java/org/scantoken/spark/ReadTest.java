package org.scantoken.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.scantoken.spark.Spark.assertFails;
import static org.scantoken.spark.Spark.assertSameRows;
import static org.scantoken.spark.Spark.folder;
import static org.scantoken.spark.Spark.metric;
import static org.scantoken.spark.Spark.newTable;
import static org.scantoken.spark.Spark.read;
import static org.scantoken.spark.Spark.rows;
import static org.scantoken.spark.Spark.run;
import static org.scantoken.spark.Spark.scans;
import static org.scantoken.spark.Spark.session;
import static org.scantoken.spark.Spark.sql;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.scantoken.Token;
import scala.reflect.ClassTag;

final class ReadTest {
  /** Every type that can be written, with nulls at every depth. */
  static Dataset<Row> everyType(int count) {
    return sql(
        """
        SELECT id, id % 3 = 0 AS flag, tinyint(id % 100) AS i8, smallint(-id) AS i16,
          int(nullif(id % 7, 0)) AS i32, float(id / 8) AS f32, nullif(id % 9, 0) / 3 AS f64,
          CAST(id / -4 AS DECIMAL(9,2)) AS narrow,
          CAST(concat(id - 50, repeat('7', id % 25), '.125') AS DECIMAL(38,3)) AS wide,
          nullif(repeat('é', id % 4), 'é') AS text, unhex(hex(nullif(id % 300, 1))) AS bytes,
          date_from_unix_date(int(id)) AS day, timestamp_micros(id * 1000003) AS at,
          to_timestamp_ntz(timestamp_micros(id)) AS local,
          if(id % 4 = 0, NULL, slice(array(string(id), NULL, ''), 1, id % 5)) AS list,
          if(id % 5 = 0, NULL, map(string(id), array(id, NULL), 'none', NULL)) AS map,
          if(id % 6 = 0, NULL, named_struct('a', nullif(id % 4, 1), 'on', id > 9,
            'b', named_struct('c', string(id), 'd', array(named_struct('e', id, 'f', 1))))) AS nest
        FROM range(0, COUNT, 1, 1)
        """
            .replace("COUNT", String.valueOf(count)));
  }

  private static String parquet(Dataset<Row> rows) {
    String path = folder();
    rows.write().parquet(path);
    return path;
  }

  /** Writes types that Spark cannot, as DuckDB's SQL gives them. */
  private static String foreignParquet(String select) throws Exception {
    String path = folder() + ".parquet";
    run(
        new ProcessBuilder(
            "python",
            "-c",
            "import duckdb, sys; duckdb.connect(config={'autoinstall_known_extensions': False}).sql(sys.argv[1]).write_parquet(sys.argv[2])",
            select,
            path));
    return path;
  }

  @Test
  void everyTypeIsReadFromEveryFormat() {
    Dataset<Row> expected = everyType(300);
    Dataset<Row> files =
        session().read().format("scantoken").option("batch_rows", 37).load(parquet(expected));
    assertSameRows(expected, files);

    // Spark stores a TIMESTAMP_NTZ in ORC as a plain integer, and a TIMESTAMP without a zone.
    Dataset<Row> forOrc = expected.drop("local", "at");
    String orc = folder();
    forOrc.write().orc(orc);
    assertSameRows(forOrc, read(orc));

    Dataset<Row> many = everyType(8500);
    String tablets = newTable(many.schema().toDDL());
    many.write().format("scantoken").mode("append").save(tablets);
    assertSameRows(many, read(tablets));
  }

  @Test
  void onlyTheWantedFieldsOfAStructAreRead() {
    Dataset<Row> expected = everyType(40);
    String[] wanted = {"nest.b.d.e", "nest.a", "id"};
    Dataset<Row> query = read(parquet(expected)).where("nest.b.c <> '7'").selectExpr(wanted);
    assertSameRows(expected.where("nest.b.c <> '7'").selectExpr(wanted), query);
    assertEquals(
        "struct<id:bigint,nest:struct<a:bigint,b:struct<d:array<struct<e:bigint,f:int>>>>>",
        scans(query).get(0).scan().readSchema().catalogString());
  }

  @Test
  void foreignTypesAreWidenedAndRoundedColumnsAreFilteredAsSparkSeesThem() throws Exception {
    String path =
        foreignParquet(
            "SELECT 18446744073709551615::UBIGINT AS big, 255::UTINYINT AS small, '2026-01-01 00:00:00.000001999'::TIMESTAMP_NS AS fine, TIME '10:00:00' AS clock");
    assertFails(() -> read(path), "column 'clock'", "option 'columns'");

    Dataset<Row> table =
        session().read().format("scantoken").option("columns", "big, small, fine").load(path);
    assertEquals(
        List.of("[18446744073709551615,255,2026-01-01T00:00:00.000001]"),
        rows(
            table.where(
                "fine = TIMESTAMP_NTZ '2026-01-01 00:00:00.000001' AND big > 1 AND small = 255")));
  }

  @Test
  void countsAndLimitsArePushed() {
    Dataset<Row> table = read(parquet(sql("SELECT id, id % 4 AS part FROM range(1000)")));
    Dataset<Row> count = table.selectExpr("count(*)", "count(1) + 1");
    assertEquals(List.of("[1000,1001]"), rows(count));
    assertEquals(0, metric(count, "rows_scanned"));
    assertEquals(1, metric(count, "numOutputRows"));
    assertEquals(250, table.where("part = 1").count());
    assertEquals(0, table.where("id < 0").count());
    assertEquals(500, table.where("id % 2 = 0").count());
    assertEquals(7, table.limit(7).count());

    Dataset<Row> first = table.where("part = 1").limit(3);
    assertEquals(3, rows(first).size());
    assertEquals(3, metric(first, "rows_returned"));
  }

  @Test
  void statisticsFollowPartitionPruning() {
    String path = folder();
    sql("SELECT id, id % 4 AS part FROM range(1000)").write().partitionBy("part").parquet(path);
    Dataset<Row> query = read(path).where("part = 2");
    Statistics estimate = query.queryExecution().optimizedPlan().collectLeaves().head().stats();
    assertEquals(
        OptionalLong.of(250),
        ((SupportsReportStatistics) scans(query).get(0).scan()).estimateStatistics().numRows());
    assertTrue(estimate.sizeInBytes().intValue() < 10_000, estimate::toString);
    assertEquals(250, rows(query).size());
    assertTrue(metric(query, "bytes_read") > 0);
  }

  @Test
  void oneLargeFileIsSpreadOverTheCores() {
    Dataset<Row> query =
        read(parquet(sql("SELECT id, -id AS minus FROM range(0, 2000000, 1, 1)")))
            .selectExpr("sum(id)", "min(minus)");
    assertEquals(2, scans(query).get(0).inputPartitions().size());
    assertEquals(List.of("[1999999000000,-1999999]"), rows(query));
  }

  @Test
  void partitionsPreferTheirReplicasHosts() {
    String path = folder();
    sql(
        "CREATE TABLE "
            + Spark.name(path)
            + " TBLPROPERTIES ('primary_key' = 'id', 'replicas' = '2', 'nodes' = '[{\"host\": \"w1\", \"uri\": \""
            + folder()
            + "\"}, {\"host\": \"w2\", \"uri\": \""
            + folder()
            + "\"}]') AS SELECT 1 AS id");
    assertEquals(
        Set.of("w1", "w2"),
        Set.of(scans(read(path)).get(0).inputPartitions().head().preferredLocations()));
  }

  @Test
  void aPlannedQueryKeepsItsSnapshotThroughARunTimeFilter() {
    String path = newTable("id BIGINT, v INT");
    sql("INSERT INTO " + Spark.name(path) + " SELECT id, 1 FROM range(100)");
    Dataset<Row> keys =
        read(parquet(sql("SELECT id, id % 50 AS tag FROM range(100)")))
            .where("tag % 50 = 7 AND tag > 0");
    Dataset<Row> query = read(path).join(functions.broadcast(keys), "id").select("id", "v");
    assertEquals(3, scans(query).get(0).inputPartitions().size());
    sql("INSERT OVERWRITE " + Spark.name(path) + " SELECT id, 2 FROM range(100)");
    assertEquals(List.of("[57,1]", "[7,1]"), rows(query));
    assertEquals(2, metric(query, "rows_returned"));
  }

  @Test
  void aChangedFileIsStaleWithAdvice() {
    String path = parquet(sql("SELECT 1 AS id"));
    Dataset<Row> table = read(path);
    sql("SELECT 2 AS id").write().mode("overwrite").parquet(path);
    assertFails(table::collectAsList, "STALE", "load it again");
  }

  @Test
  void badOptionsAreRefusedByName() {
    String path = newTable("id INT");
    assertFails(
        () -> session().read().format("scantoken").option("versionAsOf", 1).load(path),
        "unknown option 'versionasof'");
    assertFails(
        () -> session().read().format("scantoken").option("s3.access_key", "k").load(path),
        "spark.scantoken.s3.access_key");
    assertFails(
        () -> session().read().format("scantoken").option("changes", true).load(path).collect(),
        "readStream");
    assertFails(
        () -> session().read().format("scantoken").option("max_rows", 1).load(path).collect(),
        "'max_rows' is not for a batch read");
    assertFails(
        () ->
            read(path)
                .write()
                .format("scantoken")
                .mode("append")
                .option("where", "id > 1")
                .save(path),
        "'where' is not for a batch write");
    assertFails(
        () -> session().read().option("wher", "id > 1").table(Spark.name(path)).collect(),
        "unknown option 'wher'");
    assertFails(
        () -> session().read().option("schema", "first").table(Spark.name(path)).collect(),
        "'schema' needs format");
    assertEquals(0, session().read().option("versionAsOf", 1).table(Spark.name(path)).count());
  }

  @Test
  void partitionColumnsTakeTheTypesGiven() {
    String path = folder();
    sql("SELECT 1 AS id, '07' AS a, 2 AS b").write().partitionBy("a", "b").parquet(path);
    assertEquals(
        List.of("[1,7,2.0]"),
        rows(
            session()
                .read()
                .format("scantoken")
                .option("partition_type", "a=int32, b=decimal(3,1)")
                .load(path)));
  }

  @Test
  void tokensSurviveKryo() {
    Token token =
        ((TokenPartition)
                scans(
                        session()
                            .read()
                            .format("scantoken")
                            .option("workers", "w1")
                            .load(parquet(sql("SELECT 1 AS id"))))
                    .get(0)
                    .inputPartitions()
                    .head())
            .token();
    SerializerInstance kryo = new KryoSerializer(new SparkConf()).newInstance();
    ClassTag<Token> type = ClassTag.apply(Token.class);
    Token copy = kryo.deserialize(kryo.serialize(token, type), type);
    assertEquals(token.toText(), copy.toText());
    assertEquals(List.of("w1"), copy.hosts());
  }

  @Test
  void clientOptionsReachExecutorsButNoPlan() {
    String path = parquet(sql("SELECT 1 AS id"));
    Map<String, String> settings =
        Map.of(
            "spark.scantoken.s3.access_key", "hidden-id",
            "spark.scantoken.s3.secret_key", "hidden-key",
            "spark.scantoken.executor.allow_root", folder());
    settings.forEach(session().conf()::set);
    try {
      Dataset<Row> query = read(path);
      assertFalse(
          (query.queryExecution().toString() + scans(query).get(0).readerFactory())
              .contains("hidden"));
      assertFails(query::collectAsList, "PERMISSION_DENIED");
    } finally {
      settings.keySet().forEach(session().conf()::unset);
    }
  }
}
