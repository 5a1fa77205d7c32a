package org.scantoken.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.scantoken.Filter;

/** Collects the work that Spark hands down to one scan. */
final class Pushdown
    implements SupportsPushDownV2Filters,
        SupportsPushDownRequiredColumns,
        SupportsPushDownLimit,
        SupportsPushDownAggregates {
  private final Source source;
  private final Options options;
  private final Predicates translator;
  private final List<Predicate> pushed = new ArrayList<>();
  private final List<Filter> filters = new ArrayList<>();
  private Projection projection;
  private OptionalInt limit = OptionalInt.empty();
  private int counts;

  Pushdown(Source source, Options options) {
    this.source = source;
    this.options = options;
    translator = new Predicates(source.table(), source.columns());
    projection = Projection.of(source.columns(), source.columns());
    options.get("where").map(Filter::parse).ifPresent(filters::add);
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    List<Predicate> left = new ArrayList<>();
    for (Predicate predicate : predicates) {
      Optional<Filter> filter = translator.translate(predicate);
      filter.ifPresent(filters::add);
      (filter.isPresent() ? pushed : left).add(predicate);
    }
    // Spark sends a join's keys to the other side only if it has a filter of its own on this one.
    return options.flag("keep_filters") ? predicates : left.toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.toArray(Predicate[]::new);
  }

  @Override
  public void pruneColumns(StructType wanted) {
    if (counts == 0) {
      projection = Projection.of(source.columns(), wanted);
    }
  }

  /** It binds each token, so Spark still applies it to their sum. */
  @Override
  public boolean pushLimit(int rows) {
    if (counts == 0) {
      limit = OptionalInt.of(rows);
    }
    return limit.isPresent();
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    AggregateFunc[] functions = aggregation.aggregateExpressions();
    if (limit.isPresent()
        || aggregation.groupByExpressions().length > 0
        || functions.length == 0
        || !Arrays.stream(functions).allMatch(CountStar.class::isInstance)) {
      return false;
    }
    counts = functions.length;
    projection = Projection.NONE;
    return true;
  }

  @Override
  public Scan build() {
    return new TokenScan(
        new Query(
            source, options, projection, List.copyOf(filters), List.copyOf(pushed), limit, counts),
        translator);
  }
}
