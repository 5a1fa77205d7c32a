package org.scantoken.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.scantoken.spark.Spark.assertFails;
import static org.scantoken.spark.Spark.folder;
import static org.scantoken.spark.Spark.newTable;
import static org.scantoken.spark.Spark.read;
import static org.scantoken.spark.Spark.rows;
import static org.scantoken.spark.Spark.scans;
import static org.scantoken.spark.Spark.session;
import static org.scantoken.spark.Spark.sql;

import java.time.Instant;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.scantoken.Client;
import org.scantoken.ExpireConfig;

final class WriteTest {
  private final String path = newTable("id BIGINT, a STRING, b INT");
  private final String table = Spark.name(path);

  private DataFrameWriter<Row> writing(String query) {
    return sql(query).write().format("scantoken").mode("append");
  }

  @Test
  void appendUpsertAndOverwrite() {
    writing("VALUES (1, 'x', 1), (2, 'y', 2) AS t(id, a, b)").save(path);
    writing("VALUES ('z', 2), ('w', 3) AS t(a, id)").option("mode", "upsert").save(path);
    assertEquals(List.of("[1,x,1]", "[2,z,2]", "[3,w,null]"), rows(read(path)));
    writing("SELECT 9 AS id").mode("overwrite").save(path);
    assertEquals(List.of("[9,null,null]"), rows(read(path)));
    writing("SELECT 9 AS id WHERE false").mode("overwrite").save(path);
    assertEquals(List.of(), rows(read(path)));
  }

  @Test
  void aRetriedTaskWritesItsRowsOnce() {
    session()
        .udf()
        .register(
            "fail_once",
            (UDF1<Long, Long>)
                id -> {
                  if (id == 9000 && TaskContext.get().attemptNumber() == 0) {
                    throw new IllegalStateException("a passing fault");
                  }
                  return id;
                },
            DataTypes.LongType);
    writing("SELECT fail_once(id) AS id FROM range(0, 20000, 1, 2)").save(path);
    assertEquals(List.of("[20000,199990000]"), rows(read(path).selectExpr("count(id)", "sum(id)")));
  }

  @Test
  void aFailedJobOrCommitLeavesTheTableAsItWas() {
    writing("SELECT 1 AS id").save(path);
    assertFails(
        () ->
            writing("SELECT id, int(1 / (id - 99)) AS b FROM range(0, 100, 1, 2)")
                .mode("overwrite")
                .save(path),
        "DIVIDE_BY_ZERO");
    assertFails(() -> writing("SELECT id FROM range(10)").save(path), "ALREADY_EXISTS");
    assertFails(() -> writing("SELECT 2 AS id, INTERVAL 1 MONTH AS b").save(path), "column 'b'");
    assertEquals(List.of("[1,null,null]"), rows(read(path)));
  }

  @Test
  void aRepeatedEpochChangesNothing() {
    for (int id = 1; id <= 2; id++) {
      writing("SELECT " + id + " AS id").option("writer_id", "job").option("epoch", 5).save(path);
    }
    assertEquals(List.of("[1,null,null]"), rows(read(path)));
  }

  @Test
  void changesAreAppliedWhateverTheirOrder() {
    writing("VALUES (1, 'old'), (2, 'old'), (3, 'old') AS t(id, a)").save(path);
    writing(
            """
        VALUES (1, 'new', 'update_after', 5L), (1, 'old', 'update_before', 5L),
          (2, 'mid', 'delete', 6L), (2, 'old', 'update_before', 5L), (2, 'mid', 'update_after', 5L),
          (3, 'old', 'delete', 5L), (3, 'new', 'insert', 5L) AS t(id, a, _change, _version)
        """)
        .save(path);
    assertEquals(List.of("[1,new,null]", "[3,new,null]"), rows(read(path)));
  }

  @Test
  void sqlInsertsDeletesAndTravelsInTime() {
    sql("INSERT INTO " + table + " VALUES (1, 'x', 1), (2, 'y', NULL), (3, 'z', 3)");
    Instant between = Instant.now();
    sql("DELETE FROM " + table + " WHERE NOT b = 1");
    assertFails(() -> sql("DELETE FROM " + table + " WHERE b + 1 = 2"), "Cannot delete");
    assertEquals(List.of("[1]", "[2]"), rows(sql("SELECT id FROM " + table)));
    List<String> all = List.of("[1]", "[2]", "[3]");
    assertEquals(all, rows(sql("SELECT id FROM " + table + " VERSION AS OF 2")));
    assertEquals(all, rows(sql("SELECT id FROM " + table + " TIMESTAMP AS OF '" + between + "'")));
    assertEquals(
        all,
        rows(session().read().format("scantoken").option("snapshot", 2).load(path).select("id")));

    try (Client client = new Client();
        org.scantoken.Table opened = client.openTable(path)) {
      opened.expire(new ExpireConfig().option("older_than", "0s"));
    }
    assertFails(
        () -> sql("SELECT id FROM " + table + " VERSION AS OF 2").collect(),
        "EXPIRED",
        "retained version");
  }

  @Test
  void sqlManagesTheTablesOfTheWarehouse() {
    sql(
        "CREATE TABLE stk.shop.items (id INT, a STRING) TBLPROPERTIES ('primary_key' = 'id', 'range' = '{\"splits\": [[10]]}')");
    sql("INSERT INTO stk.shop.items VALUES (1, 'x'), (11, 'y')");
    sql("ALTER TABLE stk.shop.items ADD COLUMN c DATE");
    sql("ALTER TABLE stk.shop.items RENAME COLUMN a TO b");
    Dataset<Row> query = sql("SELECT b, c FROM stk.shop.items");
    assertEquals(List.of("[x,null]", "[y,null]"), rows(query));
    assertEquals(2, scans(query).get(0).inputPartitions().size());
    assertEquals(List.of("[shop,items,false]"), rows(sql("SHOW TABLES IN stk.shop")));
    assertFails(() -> sql("CREATE TABLE stk.shop.keyless (id INT)"), "primary_key");
    sql("DROP TABLE stk.shop.items");
    assertFails(() -> sql("SELECT * FROM stk.shop.items"), "TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  void aTableOfFilesIsNeitherWrittenNorDropped() {
    String files = folder();
    sql("SELECT 1 AS id").write().parquet(files);
    assertFails(() -> writing("SELECT 2 AS id").save(files), "read-only parquet table");
    assertFails(() -> sql("DROP TABLE " + Spark.name(files)), "UNSUPPORTED");
    assertEquals(List.of("[1]"), rows(read(files)));
  }
}
