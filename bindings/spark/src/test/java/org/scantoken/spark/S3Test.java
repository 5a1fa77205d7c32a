package org.scantoken.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.scantoken.spark.Spark.assertFails;
import static org.scantoken.spark.Spark.assertSameRows;
import static org.scantoken.spark.Spark.folder;
import static org.scantoken.spark.Spark.name;
import static org.scantoken.spark.Spark.read;
import static org.scantoken.spark.Spark.session;
import static org.scantoken.spark.Spark.sql;

import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

final class S3Test {
  /** Serves a folder as s3://tables/t, and prints the client's options, until its input ends. */
  private static final String SERVER =
      """
      import json, os, pathlib, sys, tempfile
      sys.path.insert(0, "../../tests/s3")
      from s3_server import Server, client_options
      with tempfile.TemporaryDirectory() as home:
          with Server(os.environ["SCANTOKEN_MINIO"], pathlib.Path(home)) as server:
              server.upload(pathlib.Path(sys.argv[1]), "t")
              print(json.dumps(client_options(server.port)), flush=True)
              sys.stdin.read()
      """;

  @Test
  @EnabledIfEnvironmentVariable(named = "SCANTOKEN_MINIO", matches = ".+")
  void tablesAreReadWithTheSessionsSettingsButNotWritten() throws Exception {
    String root = folder();
    Dataset<Row> rows = sql("SELECT id, id % 3 AS part FROM range(100)");
    rows.write().partitionBy("part").parquet(root + "/files");
    rows.writeTo(name(root + "/tablets")).tableProperty("primary_key", "id").create();

    Process server =
        new ProcessBuilder("python", "-B", "-c", SERVER, root)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    Map<String, String> settings = new HashMap<>();
    try {
      String options = server.inputReader(UTF_8).readLine();
      assertNotNull(options, "the S3 server did not start");
      Json.parse(options, "the server's answer")
          .properties()
          .forEach(
              each -> settings.put(Environment.PREFIX + each.getKey(), each.getValue().asText()));
      settings.forEach(session().conf()::set);

      assertSameRows(rows.where("part = 1"), read("s3://tables/t/files").where("part = 1"));
      assertSameRows(rows, session().table(name("s3://tables/t/tablets")));
      assertFails(
          () -> sql("INSERT INTO " + name("s3://tables/t/tablets") + " VALUES (100, 1)"),
          "read-only");
    } finally {
      settings.keySet().forEach(session().conf()::unset);
      server.getOutputStream().close();
      server.waitFor();
    }
  }
}
