package org.scantoken.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.scantoken.Config;

/** The options of one read or write, most of which go to the library as they are. */
final class Options {
  private final CaseInsensitiveStringMap values;

  Options(Map<String, String> values) {
    this.values = new CaseInsensitiveStringMap(values);
    Keys.refuseUnknown(this.values.keySet());
  }

  /** Those of one read or write of a table that a catalog has loaded already. */
  static Options inCatalog(CaseInsensitiveStringMap values) {
    for (String key : Keys.LOADING) {
      if (values.containsKey(key)) {
        throw new IllegalArgumentException(
            "the option '" + key + "' needs format(\"scantoken\") and a path, not a catalog");
      }
    }
    Map<String, String> rest = new HashMap<>(values);
    Keys.TIME_TRAVEL.forEach(rest::remove);
    return new Options(rest);
  }

  void allowOnly(List<String> keys, String use) {
    Keys.refuseOthers(values.keySet(), keys, use);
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
