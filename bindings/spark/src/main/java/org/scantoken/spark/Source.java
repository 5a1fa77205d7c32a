package org.scantoken.spark;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.scantoken.Filter;
import org.scantoken.RawSchema;
import org.scantoken.Scan;
import org.scantoken.ScanConfig;
import org.scantoken.SchemaConfig;
import org.scantoken.Table;
import org.scantoken.TableConfig;

/**
 * An open table, with what its reads and writes share.
 *
 * @param columns the table's columns that Spark sees
 * @param changes whether Spark also sees each row's change and version
 */
record Source(
    String name, Table table, Environment environment, StructType columns, boolean changes) {
  static Source open(List<String> paths, Options options) {
    TableConfig config = options.copy(Keys.TABLE, new TableConfig());
    for (String path : paths.subList(1, paths.size())) {
      config = config.addPath(path);
    }
    for (String type : options.get("partition_type").map(Options::items).orElse(List.of())) {
      config = config.option("partition_type", type);
    }
    Environment environment = Environment.ofActiveSession();
    Table table = environment.driverClient().openTable(paths.get(0), config);
    StructType columns = Types.toSpark(schemaOf(table, options));
    // In a stream, a later file may lack a column that all the present ones have.
    Source source =
        new Source(
            paths.get(0),
            table,
            environment,
            isTablets(table) ? columns : columns.asNullable(),
            options.flag("changes"));
    if (source.changes() && !source.hasChanges()) {
      throw new IllegalArgumentException(
          "the option 'changes' needs a tablets table, but "
              + source.name()
              + " is "
              + table.format());
    }
    return source;
  }

  private static RawSchema schemaOf(Table table, Options options) {
    Optional<String> columns = options.get("columns");
    if (columns.isEmpty()) {
      return table.schema(new SchemaConfig().portableTypes(true));
    }
    ScanConfig config = new ScanConfig().portableTypes(true);
    try (Scan nothing = table.scan(config.columns(columns.get()).filter(Filter.anyOf(List.of())))) {
      return nothing.schema();
    }
  }

  /** Whether its streams label each row with a change and a version. */
  boolean hasChanges() {
    return isTablets(table);
  }

  private static boolean isTablets(Table table) {
    return table.format().equals("tablets");
  }

  static StructType withChanges(StructType columns) {
    return columns
        .add(Types.CHANGE, DataTypes.StringType, false)
        .add(Types.VERSION, DataTypes.LongType, false);
  }
}
