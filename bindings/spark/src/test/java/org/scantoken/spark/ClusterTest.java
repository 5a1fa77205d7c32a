package org.scantoken.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.scantoken.spark.Spark.folder;
import static org.scantoken.spark.Spark.newTable;
import static org.scantoken.spark.Spark.read;
import static org.scantoken.spark.Spark.rows;
import static org.scantoken.spark.Spark.run;
import static org.scantoken.spark.Spark.sql;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The jar as users run it: given to spark-submit by --jars, and on no class path. */
final class ClusterTest {
  private static final String QUICK_JVM = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1";

  /** An installation of Spark, made of links to the jars that this test runs with. */
  private static Path sparkHome() throws IOException {
    Path jars = Files.createDirectories(Path.of(folder(), "jars"));
    List<String> entries =
        List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
    for (String entry : entries) {
      if (entry.endsWith(".jar")) {
        Files.createSymbolicLink(jars.resolve(entries.indexOf(entry) + ".jar"), Path.of(entry));
      }
    }
    return jars.getParent();
  }

  @Test
  void aCopyIsExactThoughAnExecutorDiesInMidJob() throws Exception {
    String source = newTable("id BIGINT, text STRING");
    String target = newTable("id BIGINT, text STRING");
    sql("INSERT INTO " + Spark.name(source) + " SELECT id, hex(id) FROM range(60000)");
    Path home = sparkHome();
    Path marker = home.resolve("killed");
    String tests = Path.of("target/test-classes").toAbsolutePath().toString();

    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    Collections.addAll(command, QUICK_JVM.split(" ", -1));
    Collections.addAll(
        command,
        "@src/test/jvm.options",
        "-cp",
        home + "/jars/*:" + tests,
        "org.apache.spark.deploy.SparkSubmit",
        "--master",
        "local-cluster[2,1,1024]",
        "--jars",
        "target/scantoken-spark.jar",
        "--conf",
        "spark.executor.extraClassPath=" + tests,
        "--conf",
        "spark.executor.extraJavaOptions=" + QUICK_JVM,
        "--conf",
        "spark.sql.warehouse.dir=" + home.resolve("warehouse"),
        "--conf",
        "spark.serializer=org.apache.spark.serializer.KryoSerializer",
        "--class",
        ClusterJob.class.getName(),
        "spark-internal",
        source,
        target,
        marker.toString());
    ProcessBuilder submit = new ProcessBuilder(command);
    submit
        .environment()
        .putAll(Map.of("SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.13"));
    run(submit);

    assertTrue(Files.readString(marker).matches("[0-9]+"), "an executor process was killed");
    assertEquals(rows(read(source)), rows(read(target)));
  }
}
