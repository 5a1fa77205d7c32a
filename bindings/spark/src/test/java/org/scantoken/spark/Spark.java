package org.scantoken.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.function.Executable;
import scala.jdk.javaapi.CollectionConverters;

/** The session that all tests share, and ways to question it. */
final class Spark {
  private static final Path ROOT = temporaryFolder();
  private static final AtomicInteger FOLDERS = new AtomicInteger();
  private static final SparkSession SESSION =
      Loopback.builder()
          .master("local[2,2]")
          .config("spark.sql.session.timeZone", "America/Los_Angeles")
          .config("spark.sql.adaptive.enabled", false)
          .config("spark.sql.warehouse.dir", ROOT.resolve("warehouse").toString())
          .config("spark.sql.catalog.stk", ScanTokenCatalog.class.getName())
          .config("spark.sql.catalog.stk.warehouse", ROOT.toString())
          .getOrCreate();

  private Spark() {}

  private static Path temporaryFolder() {
    // Spark removes it on exit.
    return org.apache.spark.util.Utils.createTempDir(
            System.getProperty("java.io.tmpdir"), "scantoken")
        .toPath();
  }

  static SparkSession session() {
    return SESSION;
  }

  /** A path that does not exist yet. */
  static String folder() {
    return ROOT.resolve("t" + FOLDERS.incrementAndGet()).toString();
  }

  static Dataset<Row> sql(String text) {
    return SESSION.sql(text);
  }

  static Dataset<Row> read(String path) {
    return SESSION.read().format("scantoken").load(path);
  }

  /** The path of a new table of three tablets, with the key id. */
  static String newTable(String columns) {
    String path = folder();
    sql(
        "CREATE TABLE "
            + name(path)
            + " ("
            + columns
            + ") PARTITIONED BY (bucket(3, id)) TBLPROPERTIES ('primary_key' = 'id')");
    return path;
  }

  static String name(String path) {
    return "stk.`" + path + "`";
  }

  static List<String> rows(Dataset<Row> query) {
    return query.collectAsList().stream().map(Row::toString).sorted().toList();
  }

  /** As JSON, which tells apart all values of all types. */
  static void assertSameRows(Dataset<Row> expected, Dataset<Row> actual) {
    List<String> wanted = expected.collectAsList().stream().map(Row::json).sorted().toList();
    assertFalse(wanted.isEmpty(), "the reference has no rows");
    assertEquals(wanted, actual.collectAsList().stream().map(Row::json).sorted().toList());
  }

  static List<BatchScanExec> scans(Dataset<Row> query) {
    return scansIn(query.queryExecution().executedPlan()).toList();
  }

  private static Stream<BatchScanExec> scansIn(SparkPlan plan) {
    if (plan instanceof BatchScanExec scan) {
      return Stream.of(scan);
    } else if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      return scansIn(adaptive.executedPlan());
    } else if (plan instanceof QueryStageExec stage) {
      return scansIn(stage.plan());
    }
    return CollectionConverters.asJava(plan.children()).stream().flatMap(Spark::scansIn);
  }

  /** Of the first scan of a query that has run. */
  static long metric(Dataset<Row> query, String name) {
    return scans(query).get(0).metrics().apply(name).value();
  }

  static void assertFails(Executable action, String... parts) {
    String text = Throwables.getStackTraceAsString(assertThrows(Exception.class, action));
    for (String part : parts) {
      assertTrue(text.contains(part), () -> "no '" + part + "' in " + text);
    }
  }

  /** Starts the query, lets it catch up and stop, and gives the rows of each batch. */
  static List<Long> catchUp(DataStreamWriter<Row> writer) throws Exception {
    StreamingQuery query = writer.trigger(Trigger.AvailableNow()).start();
    query.awaitTermination();
    return Arrays.stream(query.recentProgress())
        .map(StreamingQueryProgress::numInputRows)
        .filter(count -> count > 0)
        .toList();
  }

  /** As if the driver had died after the sink's commit and before its own. */
  static void forgetCommit(String checkpoint, int batch) throws IOException {
    Files.delete(Path.of(checkpoint, "commits", String.valueOf(batch)));
    Files.deleteIfExists(Path.of(checkpoint, "commits", "." + batch + ".crc"));
  }

  /** Runs a program to its end, and gives its output. */
  static String run(ProcessBuilder program) throws IOException, InterruptedException {
    Path log = Path.of(folder());
    Process process = program.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean succeeded = process.waitFor(15, TimeUnit.MINUTES) && process.exitValue() == 0;
      String output = Files.readString(log);
      assertTrue(succeeded, output);
      return output;
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
