package org.scantoken;

import java.time.Duration;
import java.time.Instant;

/** How to open a table. */
public final class TableConfig extends Config<TableConfig> {
  private static final long serialVersionUID = 1;

  private RawSchema schema;

  /** The defaults. */
  public TableConfig() {}

  /** One of "parquet", "orc" and "tablets". By default it is detected. */
  public TableConfig format(String name) {
    return option("format", name);
  }

  /** Adds a file or folder to a table of files. */
  public TableConfig addPath(String uri) {
    return option("path", uri);
  }

  /** Takes the columns from the first file, rather than from all. */
  public TableConfig firstFileSchema() {
    return option("schema", "first");
  }

  /** Declares the type of a partition column, such as "int32". */
  public TableConfig partitionType(String column, String type) {
    return option("partition_type", column + "=" + type);
  }

  /** How long a stream waits on a half-written file. */
  public TableConfig settleTime(Duration time) {
    return option("settle_time", text(time));
  }

  /** The version that the table reads by default. */
  public TableConfig snapshot(long version) {
    return option("snapshot", String.valueOf(version));
  }

  /** The time that the table reads by default. */
  public TableConfig snapshot(Instant time) {
    return option("snapshot", text(time));
  }

  /** Gives a table of files its columns. */
  public TableConfig schema(RawSchema columns) {
    TableConfig copy = copy();
    copy.schema = columns;
    return copy;
  }

  @Override
  Object argument() {
    return schema;
  }

  long exportSchema(Scope call) {
    return schema == null ? 0 : schema.export(call);
  }
}
