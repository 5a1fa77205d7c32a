package org.scantoken.spark;

import java.util.Map;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.scantoken.Library;

/** The library's counters as Spark's metrics. Hadoop's input counters miss native reads. */
public final class Metrics {
  private Metrics() {}

  static CustomMetric[] supported() {
    return Library.counterNames().stream().map(Sum::new).toArray(CustomMetric[]::new);
  }

  static CustomTaskMetric[] of(Map<String, Long> counters) {
    return counters.entrySet().stream()
        .map(counter -> new Value(counter.getKey(), counter.getValue()))
        .toArray(CustomTaskMetric[]::new);
  }

  private record Value(String name, long value) implements CustomTaskMetric {}

  /** One counter, summed over tasks. */
  public static final class Sum extends CustomSumMetric {
    private final String name;

    /** Spark's UI makes one by reflection, only to add values up. */
    public Sum() {
      this("");
    }

    private Sum(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String description() {
      return name.replace('_', ' ');
    }
  }
}
