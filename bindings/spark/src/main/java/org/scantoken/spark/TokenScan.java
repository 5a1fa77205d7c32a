package org.scantoken.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.scantoken.Filter;
import org.scantoken.ScanConfig;
import org.scantoken.ScanTokenException;
import org.scantoken.Token;

/** A scan, planned once on first use, so that all that Spark asks of it concerns one snapshot. */
final class TokenScan implements SupportsReportStatistics, SupportsRuntimeV2Filtering {
  private static final long MOST_RUNTIME_VALUES = 10_000;

  private final Query query;
  private final Predicates translator;

  /**
   * Spark calls filter and then toBatch on one thread. Several operators may share this scan, and
   * one's run-time filter must not reach another.
   */
  private final Map<Thread, List<Token>> narrowed = new ConcurrentHashMap<>();

  private Plan plan;

  TokenScan(Query query, Predicates translator) {
    this.query = query;
    this.translator = translator;
  }

  private synchronized Plan plan() {
    if (query.source().changes()) {
      throw new IllegalArgumentException("the option 'changes' is for readStream");
    }
    if (plan == null) {
      query.options().allowOnly(Keys.BATCH_READ, "a batch read");
      ScanConfig all = query.configure(new ScanConfig());
      ScanConfig config = query.limit().isPresent() ? all.limit(query.limit().getAsInt()) : all;
      plan =
          Plan.of(
              query,
              query.projection().schema(),
              Advice.BATCH,
              () -> query.source().table().scan(config));
    }
    return plan;
  }

  @Override
  public StructType readSchema() {
    return query.output();
  }

  @Override
  public String description() {
    return query.describe();
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return query.counts() > 0 ? ColumnarSupportMode.UNSUPPORTED : ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public Statistics estimateStatistics() {
    Plan planned = plan();
    long rows = query.counts() > 0 ? planned.tokens().size() + 1 : planned.rows();
    // A size of zero would pass for small, however many rows without columns there are.
    return new Estimate(OptionalLong.of(Math.max(planned.bytes(), rows)), OptionalLong.of(rows));
  }

  @Override
  public NamedReference[] filterAttributes() {
    return Arrays.stream(query.projection().schema().fieldNames())
        .filter(name -> query.limit().isEmpty() && translator.isComparable(name))
        .map(Types::reference)
        .toArray(NamedReference[]::new);
  }

  /** The join still tests each row, so a predicate may be left out. */
  @Override
  public void filter(Predicate[] predicates) {
    long most = query.options().count("max_runtime_values").orElse(MOST_RUNTIME_VALUES);
    List<Filter> filters =
        Arrays.stream(predicates)
            .filter(predicate -> predicate.children().length - 1 <= most)
            .flatMap(predicate -> translator.translate(predicate).stream())
            .toList();
    if (!filters.isEmpty()) {
      Filter all = Filter.allOf(filters);
      narrowed.put(
          Thread.currentThread(),
          plan().tokens().stream().flatMap(token -> narrow(token, all).stream()).toList());
    }
  }

  private Optional<Token> narrow(Token token, Filter filter) {
    try {
      return Advice.BATCH.on(
          () -> query.source().environment().driverClient().narrow(token, filter));
    } catch (ScanTokenException.LimitExceeded tooLarge) {
      return Optional.of(token);
    }
  }

  @Override
  public Batch toBatch() {
    List<Token> tokens = narrowed.remove(Thread.currentThread());
    return new Tokens(
        readSchema(),
        tokens != null ? tokens : plan().tokens(),
        new Readers(query.source().environment(), Advice.BATCH, query.counts(), false));
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpointLocation) {
    return new TokenStream(query, new Checkpoint(checkpointLocation));
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return ScanTokenMetric.all();
  }

  private record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  /** Equal tokens give equal rows, which lets Spark reuse an exchange. */
  private record Tokens(StructType schema, List<Token> tokens, Readers readers) implements Batch {
    @Override
    public InputPartition[] planInputPartitions() {
      // Spark sums the counts, and the sum of none would be null.
      return tokens.isEmpty() && readers.counts() > 0
          ? new InputPartition[] {new TokenPartition(null)}
          : TokenPartition.of(tokens);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return readers;
    }
  }
}
