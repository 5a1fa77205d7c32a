package org.scantoken.spark;

import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.scantoken.Filter;
import org.scantoken.ReadConfig;

/**
 * What one scan reads.
 *
 * @param pushed Spark's own form of the filters that came from it
 * @param counts how many times count(*) was asked for in place of rows
 */
record Query(
    Source source,
    Options options,
    Projection projection,
    List<Filter> filters,
    List<Predicate> pushed,
    OptionalInt limit,
    int counts) {
  private static final long SPLIT_BYTES = 128L << 20;

  /** Adds what scans and streams have in common. */
  <T extends ReadConfig<T>> T configure(T empty) {
    T config =
        options
            .copy(Keys.READ, empty.splitSize(SPLIT_BYTES))
            .portableTypes(true)
            .columns(projection.names());
    return filters.isEmpty() ? config : config.filter(Filter.allOf(filters));
  }

  StructType output() {
    StructType output = projection.schema();
    for (int i = 0; i < counts; i++) {
      output = output.add("count_" + i, DataTypes.LongType, false);
    }
    return source.changes() ? Source.withChanges(output) : output;
  }

  /** For a plan's text. */
  String describe() {
    return "scantoken "
        + source.table().format()
        + ", ReadSchema: "
        + output().simpleString()
        + ", PushedFilters: "
        + pushed
        + options.get("where").map(text -> ", Where: " + text).orElse("")
        + (limit.isPresent() ? ", PushedLimit: " + limit.getAsInt() : "")
        + (counts > 0 ? ", PushedAggregates: [COUNT(*)]" : "");
  }
}
