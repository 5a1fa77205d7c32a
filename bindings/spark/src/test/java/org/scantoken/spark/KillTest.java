package org.scantoken.spark;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.scantoken.spark.Spark.assertFails;
import static org.scantoken.spark.Spark.folder;
import static org.scantoken.spark.Spark.session;
import static org.scantoken.spark.Spark.sql;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

final class KillTest {
  /** One task, which would search for many minutes without a batch to return. */
  private static Dataset<Row> fruitlessSearch() throws IOException {
    String folder = folder();
    sql("SELECT concat(repeat('ab', 20), id) AS text FROM range(0, 100000, 1, 1)")
        .write()
        .option("parquet.enable.dictionary", false)
        .parquet(folder);
    Path file = new File(folder).listFiles((in, name) -> name.endsWith(".parquet"))[0].toPath();
    for (int i = 0; i < 1000; i++) {
      Files.createLink(Path.of(folder, i + ".parquet"), file);
    }
    return session()
        .read()
        .format("scantoken")
        .option("split_size", "100GiB")
        .option(
            "where",
            IntStream.range(0, 500)
                .mapToObj(i -> "text LIKE '%a_c" + i + "%'")
                .collect(Collectors.joining(" OR ")))
        .load(folder);
  }

  private static boolean isScanning() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getMethodName().equals("scannerNext"));
  }

  @Test
  void cancellingAJobStopsItsNativeScan() throws IOException {
    Dataset<Row> query = fruitlessSearch();
    CompletableFuture<?> job = CompletableFuture.runAsync(query::collectAsList);
    assertTimeoutPreemptively(
        Duration.ofMinutes(2),
        () -> {
          while (!isScanning()) {
            assertFalse(job.isDone(), job::toString);
            Thread.sleep(20);
          }
          session().sparkContext().cancelAllJobs();
          assertFails(job::join, "cancel");
          while (isScanning()) {
            Thread.sleep(20);
          }
        });
  }
}
