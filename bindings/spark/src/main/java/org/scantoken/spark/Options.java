package org.scantoken.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.scantoken.Config;

/** The options of one read or write, most of which go to the library as they are. */
final class Options {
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
  static final List<String> WRITE = List.of("buffer_size", "lease");
  static final List<String> COMMIT = List.of("writer_id", "epoch");
  private static final List<String> OWN =
      List.of(
          "path",
          "paths",
          "partition_types",
          "where",
          "columns",
          "changes",
          "mode",
          "max_rows",
          "max_bytes",
          "max_files",
          "max_runtime_values",
          "keep_filters");
  private static final List<String> SPARKS = List.of("checkpointlocation", "queryname");

  private final CaseInsensitiveStringMap values;

  Options(Map<String, String> values) {
    this.values = new CaseInsensitiveStringMap(values);
  }

  /** A misspelt option would otherwise give other rows without a word. */
  void refuseUnknown() {
    List<String> known =
        Stream.of(TABLE, READ, STREAM, WRITE, COMMIT, OWN).flatMap(List::stream).sorted().toList();
    for (String key : values.keySet()) {
      if (key.startsWith("s3.")) {
        throw new IllegalArgumentException(
            "Spark prints options in plans, so set '"
                + key
                + "' in its configuration, as "
                + Environment.PREFIX
                + key);
      }
      if (!known.contains(key) && !SPARKS.contains(key) && !key.startsWith("__")) {
        throw new IllegalArgumentException(
            "unknown option '" + key + "'; scantoken takes " + String.join(", ", known));
      }
    }
  }

  Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key));
  }

  boolean flag(String key) {
    String text = get(key).orElse("false");
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw bad(key, "true or false", null);
    }
    return Boolean.parseBoolean(text);
  }

  Optional<Long> count(String key) {
    return number(key, "a whole number", Long::valueOf);
  }

  Optional<Long> size(String key) {
    return number(
        key, "a size such as 64MiB", text -> JavaUtils.byteStringAsBytes(text.replace("iB", "B")));
  }

  private Optional<Long> number(String key, String expected, Function<String, Long> parse) {
    try {
      return get(key).map(parse);
    } catch (NumberFormatException e) {
      throw bad(key, expected, e);
    }
  }

  private IllegalArgumentException bad(String key, String expected, Throwable cause) {
    return new IllegalArgumentException(
        "option '" + key + "' must be " + expected + ", not '" + values.get(key) + "'", cause);
  }

  List<String> paths() {
    List<String> paths = new ArrayList<>();
    get("path").ifPresent(paths::add);
    get("paths")
        .ifPresent(
            list -> Json.parse(list, "option 'paths'").forEach(path -> paths.add(path.asText())));
    if (paths.isEmpty()) {
      throw new IllegalArgumentException(
          "name the table, as in load(path) or option(\"path\", path)");
    }
    return paths;
  }

  /** The config with those of the keys that are set. */
  <T extends Config<T>> T copy(List<String> keys, T config) {
    T result = config;
    for (String key : keys) {
      if (values.containsKey(key)) {
        result = result.option(key, values.get(key));
      }
    }
    return result;
  }

  /** The items between commas, but not between those in parentheses, as in decimal(9,2). */
  static List<String> items(String list) {
    return Arrays.stream(list.split(",(?![^(]*\\))", -1)).map(String::strip).toList();
  }
}
