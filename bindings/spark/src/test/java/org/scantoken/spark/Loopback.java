package org.scantoken.spark;

import org.apache.spark.sql.SparkSession;

/** Small sessions that listen only on this machine. */
final class Loopback {
  private Loopback() {}

  static SparkSession.Builder builder() {
    return SparkSession.builder()
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2);
  }
}
