package org.scantoken.spark;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Copies a table on separate executor processes, one of which dies halfway through a task. */
public final class ClusterJob {
  private ClusterJob() {}

  public static void main(String[] arguments) {
    String marker = arguments[2];
    SparkSession spark = Loopback.builder().getOrCreate();
    spark
        .udf()
        .register(
            "die_once",
            (UDF1<Long, Long>)
                id -> {
                  // By then some tasks have staged their rows, and this one has written a batch.
                  if (TaskContext.getPartitionId() == 2
                      && id > 55_000
                      && new File(marker).createNewFile()) {
                    Files.writeString(Path.of(marker), SparkEnv.get().executorId());
                    Runtime.getRuntime().halt(137);
                  }
                  return id;
                },
            DataTypes.LongType);
    spark
        .read()
        .format("scantoken")
        .load(arguments[0])
        .selectExpr("die_once(id) AS id", "text")
        .write()
        .format("scantoken")
        .mode("append")
        .save(arguments[1]);
    spark.stop();
  }
}
