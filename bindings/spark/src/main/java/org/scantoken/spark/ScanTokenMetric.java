package org.scantoken.spark;

import java.util.Map;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.scantoken.Library;

/**
 * One of the library's counters, summed over tasks. It is public only because Spark's event logs
 * name it, and its UI makes one by reflection.
 */
public final class ScanTokenMetric extends CustomSumMetric {
  private final String name;

  /** One that only adds values up. */
  public ScanTokenMetric() {
    this("");
  }

  private ScanTokenMetric(String name) {
    this.name = name;
  }

  static CustomMetric[] all() {
    return Library.counterNames().stream().map(ScanTokenMetric::new).toArray(CustomMetric[]::new);
  }

  static CustomTaskMetric[] valuesOf(Map<String, Long> counters) {
    return counters.entrySet().stream()
        .map(counter -> new Value(counter.getKey(), counter.getValue()))
        .toArray(CustomTaskMetric[]::new);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return name.replace('_', ' ');
  }

  private record Value(String name, long value) implements CustomTaskMetric {}
}
