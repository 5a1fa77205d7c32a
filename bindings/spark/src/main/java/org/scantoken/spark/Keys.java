package org.scantoken.spark;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The names of options. An option that would be ignored is refused, as it may mean other rows. */
final class Keys {
  // These groups go to the library as they are.
  static final List<String> TABLE = List.of("format", "schema", "settle_time", "snapshot");
  static final List<String> READ =
      List.of(
          "split_size",
          "max_token_size",
          "batch_rows",
          "batch_bytes",
          "lower_key",
          "upper_key",
          "replica_selection",
          "workers",
          "query_id");
  static final List<String> STREAM = List.of("start", "state_dir", "hold", "hold_lifetime");
  static final List<String> WRITE = List.of("mode", "buffer_size", "lease");
  static final List<String> COMMIT = List.of("writer_id", "epoch");

  /** These decide what table Spark sees, so they count only when it is loaded. */
  static final List<String> LOADING =
      with(TABLE, "path", "paths", "partition_type", "columns", "changes");

  private static final List<String> ANY_READ = with(join(LOADING, READ), "where");
  static final List<String> BATCH_READ = with(ANY_READ, "max_runtime_values", "keep_filters");
  static final List<String> STREAMING_READ =
      with(join(ANY_READ, STREAM), "max_rows", "max_bytes", "max_files");
  static final List<String> STREAMING_WRITE = with(WRITE, "path", "format");
  static final List<String> BATCH_WRITE = join(STREAMING_WRITE, COMMIT);

  /** Spark applies these to a catalog's table, and then hands them to its scan too. */
  static final List<String> TIME_TRAVEL = List.of("versionasof", "timestampasof");

  private static final List<String> ALL = join(join(BATCH_READ, STREAMING_READ), BATCH_WRITE);
  private static final List<String> SPARKS = List.of("checkpointlocation", "queryname");

  private Keys() {}

  private static List<String> join(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().sorted().toList();
  }

  private static List<String> with(List<String> first, String... more) {
    return join(first, List.of(more));
  }

  static void refuseUnknown(Collection<String> keys) {
    for (String key : keys) {
      if (key.startsWith("s3.")) {
        throw new IllegalArgumentException(
            "Spark prints options in plans, so set '"
                + key
                + "' in its configuration, as "
                + Environment.PREFIX
                + key);
      }
      if (!ALL.contains(key) && !SPARKS.contains(key) && !key.startsWith("__")) {
        throw new IllegalArgumentException(
            "unknown option '" + key + "'; scantoken takes " + String.join(", ", ALL));
      }
    }
  }

  /** Refuses the keys that only other uses take. */
  static void refuseOthers(Collection<String> keys, List<String> taken, String use) {
    for (String key : keys) {
      if (ALL.contains(key) && !taken.contains(key)) {
        throw new IllegalArgumentException(
            "the option '"
                + key
                + "' is not for "
                + use
                + ", which takes "
                + String.join(", ", taken));
      }
    }
  }
}
