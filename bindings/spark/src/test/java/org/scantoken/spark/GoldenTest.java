package org.scantoken.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.scantoken.spark.Spark.catchUp;
import static org.scantoken.spark.Spark.folder;
import static org.scantoken.spark.Spark.name;
import static org.scantoken.spark.Spark.read;
import static org.scantoken.spark.Spark.rows;
import static org.scantoken.spark.Spark.session;
import static org.scantoken.spark.Spark.sql;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Queries that a release left behind, each after its sink took the first batch but before Spark
 * knew it. Resuming them needs the first offset, the log of files and the sink's writer id.
 */
final class GoldenTest {
  /** Offsets name tables by absolute paths, so all go through a remap of this one. */
  private static final String PLACE = "/golden";

  private static final String REMAP = "spark.scantoken.remap";

  private String copy;

  /** Makes the set of a new release in the folder given. Older sets never change. */
  public static void main(String[] arguments) throws Exception {
    new GoldenTest().make(Path.of(arguments[0]).toAbsolutePath().toString());
    session().stop();
  }

  private void make(String folder) throws Exception {
    FileUtils.forceMkdir(new File(folder));
    use(folder);
    for (String table : List.of("users", "users-copy", "files-copy")) {
      sql("CREATE TABLE " + table(table) + " (id BIGINT) TBLPROPERTIES ('primary_key' = 'id')");
    }
    Map<String, String> changes = Map.of("changes", "true", "start", "2");
    sql("INSERT INTO " + table("users") + " VALUES (0)");
    sql("INSERT INTO " + table("users") + " VALUES (1), (2), (3)");
    addFile(1, 4);
    for (String source : List.of("users", "files")) {
      assertEquals(List.of(3L), follow(source, source.equals("users") ? changes : Map.of()));
      Spark.forgetCommit(checkpoint(source), 0);
    }
    FileUtils.listFiles(new File(folder), new String[] {"crc"}, true).forEach(File::delete);
  }

  private void use(String folder) {
    copy = folder;
    session().conf().set(REMAP, PLACE + "=" + copy);
  }

  private void useCopyOf(File set) throws IOException {
    use(folder());
    FileUtils.copyDirectory(set, new File(copy));
  }

  @AfterEach
  void endRemap() {
    session().conf().unset(REMAP);
  }

  private static String table(String table) {
    return name(PLACE + "/" + table);
  }

  private String checkpoint(String source) {
    return copy + "/" + source + "-checkpoint";
  }

  private void addFile(int from, int to) {
    session().range(from, to, 1, 1).write().mode("append").parquet(copy + "/files");
  }

  private List<Long> follow(String source, Map<String, String> options) throws Exception {
    return catchUp(
        session()
            .readStream()
            .format("scantoken")
            .options(options)
            .load(PLACE + "/" + source)
            .writeStream()
            .format("scantoken")
            .option("checkpointLocation", checkpoint(source))
            .option("path", PLACE + "/" + source + "-copy"));
  }

  static Stream<File> sets() {
    return Stream.of(new File("src/test/golden").listFiles());
  }

  @ParameterizedTest
  @MethodSource("sets")
  void aStreamOfChangesResumes(File set) throws Exception {
    useCopyOf(set);
    // Applying the first batch again would bring this row back.
    sql("DELETE FROM " + table("users-copy") + " WHERE id = 1");
    sql("DELETE FROM " + table("users") + " WHERE id = 2");
    sql("INSERT INTO " + table("users") + " VALUES (4)");
    // Without the option 'start', only the checkpoint tells where the first batch began.
    assertEquals(List.of(3L, 2L), follow("users", Map.of("changes", "true")));
    assertEquals(List.of("[3]", "[4]"), rows(read(PLACE + "/users-copy")));
  }

  @ParameterizedTest
  @MethodSource("sets")
  void aStreamOfFilesResumes(File set) throws Exception {
    useCopyOf(set);
    addFile(4, 6);
    assertEquals(List.of(3L, 2L), follow("files", Map.of()));
    assertEquals(rows(sql("SELECT id FROM range(1, 6)")), rows(read(PLACE + "/files-copy")));
  }

  @Test
  void releasedOptionsAreStillTaken() {
    String read =
        "path paths format schema partition_type settle_time columns where split_size max_token_size batch_rows batch_bytes lower_key upper_key replica_selection workers query_id ";
    String write = "path format mode buffer_size lease";
    assertTakes(Keys.BATCH_READ, read + "snapshot max_runtime_values keep_filters");
    assertTakes(
        Keys.STREAMING_READ,
        read + "changes start state_dir hold hold_lifetime max_rows max_bytes max_files");
    assertTakes(Keys.BATCH_WRITE, write + " writer_id epoch");
    assertTakes(Keys.STREAMING_WRITE, write);
  }

  private static void assertTakes(List<String> taken, String keys) {
    assertEquals(
        List.of(), Stream.of(keys.split(" ", -1)).filter(key -> !taken.contains(key)).toList());
  }
}
