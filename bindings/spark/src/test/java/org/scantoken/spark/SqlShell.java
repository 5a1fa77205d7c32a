package org.scantoken.spark;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.SparkSession;

/** For the benchmark: runs each line of input as SQL, and prints its rows on one line. */
final class SqlShell {
  private SqlShell() {}

  public static void main(String[] arguments) {
    SparkSession spark =
        Loopback.builder()
            .master("local[*]")
            .config("spark.sql.warehouse.dir", arguments[0])
            .getOrCreate();
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(line -> System.out.println(spark.sql(line).collectAsList()));
    spark.stop();
  }
}
