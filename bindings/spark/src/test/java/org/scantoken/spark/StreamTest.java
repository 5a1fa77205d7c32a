package org.scantoken.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.scantoken.spark.Spark.assertFails;
import static org.scantoken.spark.Spark.assertSameRows;
import static org.scantoken.spark.Spark.catchUp;
import static org.scantoken.spark.Spark.folder;
import static org.scantoken.spark.Spark.newTable;
import static org.scantoken.spark.Spark.read;
import static org.scantoken.spark.Spark.rows;
import static org.scantoken.spark.Spark.session;
import static org.scantoken.spark.Spark.sql;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;

final class StreamTest {
  private final String source = newTable("id BIGINT, v INT");
  private final String target = newTable("id BIGINT, v INT");
  private final String checkpoint = folder();

  private DataStreamReader reading() {
    return session().readStream().format("scantoken");
  }

  private DataStreamWriter<Row> writing(Dataset<Row> rows) {
    return rows.writeStream()
        .format("scantoken")
        .option("checkpointLocation", checkpoint)
        .option("path", target);
  }

  private void upsert(String query) {
    sql(query).write().format("scantoken").mode("append").option("mode", "upsert").save(source);
  }

  @Test
  void aRestartedCopyAppliesEachChangeOnce() throws Exception {
    Supplier<DataStreamWriter<Row>> copy =
        () ->
            writing(
                reading()
                    .option("changes", true)
                    .option("max_rows", 40)
                    .option("hold", "copy")
                    .load(source));
    upsert("SELECT id, 0 AS v FROM range(60)");
    assertEquals(List.of(40L, 20L), catchUp(copy.get()));
    assertSameRows(read(source), read(target));

    upsert("SELECT id, 1 AS v FROM range(55, 65)");
    sql("DELETE FROM " + Spark.name(source) + " WHERE id < 5 OR id = 57");
    upsert("SELECT 3 AS id, 2 AS v");
    assertEquals(List.of(22L), catchUp(copy.get()));
    assertSameRows(read(source), read(target));

    // Applying that batch again would bring this row back.
    sql("DELETE FROM " + Spark.name(target) + " WHERE id = 3");
    Spark.forgetCommit(checkpoint, 2);
    upsert("SELECT 100 AS id, 3 AS v");
    assertEquals(List.of(22L, 1L), catchUp(copy.get()));
    assertSameRows(read(source).where("id <> 3"), read(target));
  }

  @Test
  void aRunningQueryFollowsAFilteredTable() throws Exception {
    upsert("SELECT id, int(id % 2) AS v FROM range(4)");
    StreamingQuery query =
        writing(
                reading()
                    .option("changes", true)
                    .option("where", "v = 1")
                    .option("columns", "id")
                    .load(source))
            .start();
    try {
      query.processAllAvailable();
      upsert("VALUES (0, 1), (1, 0) AS t(id, v)");
      query.processAllAvailable();
    } finally {
      query.stop();
    }
    assertEquals(List.of("[0,null]", "[3,null]"), rows(read(target)));
  }

  @Test
  void plainRowsStopAtTheFirstUpdate() throws Exception {
    upsert("SELECT 1 AS id, 1 AS v");
    catchUp(writing(reading().load(source)));
    upsert("SELECT 1 AS id, 2 AS v");
    assertFails(
        () -> catchUp(writing(reading().load(source))), "version 3", "option(\"changes\", true)");
    assertEquals(List.of("[1,1]"), rows(read(target)));
  }

  @Test
  void aRestartTakesUpANewColumnButNotARename() throws Exception {
    upsert("SELECT 1 AS id, 1 AS v");
    catchUp(writing(reading().load(source)));
    Stream.of(source, target)
        .forEach(path -> sql("ALTER TABLE " + Spark.name(path) + " ADD COLUMN w INT"));
    upsert("SELECT 2 AS id, 2 AS v, 2 AS w");
    catchUp(writing(reading().load(source)));
    assertEquals(List.of("[1,1,null]", "[2,2,2]"), rows(read(target)));

    sql("ALTER TABLE " + Spark.name(source) + " RENAME COLUMN v TO u");
    upsert("SELECT 3 AS id, 3 AS u");
    assertFails(() -> catchUp(writing(reading().load(source))), "'u'", "new checkpointLocation");
  }

  @Test
  void eachFileArrivesOnceThoughTheFirstBatchRunsTwice() throws Exception {
    String files = folder();
    Supplier<DataStreamWriter<Row>> load =
        () -> writing(reading().option("max_files", 1).load(files));
    sql("SELECT id FROM range(0, 3, 1, 1)").write().parquet(files);
    assertEquals(List.of(3L), catchUp(load.get()));
    Spark.forgetCommit(checkpoint, 0);
    sql("SELECT id FROM range(3, 7, 1, 2)").write().mode("append").parquet(files);
    assertEquals(List.of(3L, 2L, 2L), catchUp(load.get()));
    assertEquals(rows(sql("SELECT id FROM range(7)")), rows(read(target).select("id")));
  }

  @Test
  void completeOutputReplacesTheTableBesideRocksDb() throws Exception {
    String provider = "spark.sql.streaming.stateStore.providerClass";
    session()
        .conf()
        .set(provider, "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider");
    try {
      upsert("SELECT id, int(id % 2) AS v FROM range(5)");
      catchUp(
          writing(reading().option("max_rows", 3).load(source).groupBy("v").count().toDF("id", "v"))
              .outputMode("complete"));
    } finally {
      session().conf().unset(provider);
    }
    assertEquals(List.of("[0,3]", "[1,2]"), rows(read(target)));
  }
}
