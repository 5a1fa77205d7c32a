package org.scantoken.spark;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.internal.connector.SupportsStreamingUpdateAsAppend;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.scantoken.CommitConfig;
import org.scantoken.WriterConfig;

/** One write: how its rows must be arranged, and who stages and commits them. */
final class TableWrite implements RequiresDistributionAndOrdering {
  record Builder(Source source, Options options, LogicalWriteInfo info, boolean overwrite)
      implements SupportsTruncate, SupportsStreamingUpdateAsAppend {
    @Override
    public WriteBuilder truncate() {
      return new Builder(source, options, info, true);
    }

    @Override
    public Write build() {
      return new TableWrite(source, options, info, overwrite);
    }
  }

  private final Source source;
  private final Options options;
  private final String queryId;
  private final boolean overwrite;
  private final Writers writers;

  private TableWrite(Source source, Options options, LogicalWriteInfo info, boolean overwrite) {
    this.source = source;
    this.overwrite = overwrite;
    this.options = options;
    queryId = info.queryId();
    StructType schema = info.schema();
    // Fails here, rather than in every task, on a type that cannot be stored.
    RowBuffer.arrowSchema(schema, IntStream.range(0, schema.length()).toArray());

    JsonNode table = Json.parse(source.table().describe(), "the table's description");
    List<Integer> key = new ArrayList<>();
    if (schema.getFieldIndex(Types.CHANGE).isDefined()) {
      checkChanges(schema);
      table.get("primary_key").forEach(name -> key.add(keyColumn(schema, name.asText())));
    }
    WriterConfig config = options.copy(Keys.WRITE, new WriterConfig());
    writers = new Writers(source.environment(), table.get("table").asText(), config, schema, key);
  }

  private void checkChanges(StructType schema) {
    if (options.get("mode").isPresent()) {
      throw new IllegalArgumentException(
          "rows with a _change column are applied as changes; drop the option 'mode', or that column");
    }
    if (!(schema.apply(Types.CHANGE).dataType() instanceof StringType)
        || schema.getFieldIndex(Types.VERSION).isEmpty()
        || !(schema.apply(Types.VERSION).dataType() instanceof LongType)) {
      throw new IllegalArgumentException(
          "changes need the columns _change STRING and _version BIGINT");
    }
  }

  private static int keyColumn(StructType schema, String name) {
    List<String> names = List.of(schema.fieldNames());
    int index =
        names.contains(name)
            ? names.indexOf(name)
            : IntStream.range(0, names.size())
                .filter(i -> names.get(i).equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "the changes lack the key column '" + name + "'"));
    DataType type = schema.fields()[index].dataType();
    if (type instanceof StringType && !type.equals(DataTypes.StringType)) {
      throw new IllegalArgumentException(
          "the key column '" + name + "' must be a STRING with the collation UTF8_BINARY");
    }
    return index;
  }

  private NamedReference[] keyColumns() {
    return writers.changeKey().stream()
        .map(i -> Types.reference(writers.schema().fields()[i].name()))
        .toArray(NamedReference[]::new);
  }

  /** All changes of a key must meet in one task, next to each other. */
  @Override
  public Distribution requiredDistribution() {
    return writers.changeKey().isEmpty()
        ? Distributions.unspecified()
        : Distributions.clustered(keyColumns());
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return Arrays.stream(keyColumns())
        .map(column -> Expressions.sort(column, SortDirection.ASCENDING))
        .toArray(SortOrder[]::new);
  }

  @Override
  public String description() {
    return "scantoken " + source.name();
  }

  @Override
  public BatchWrite toBatch() {
    options.allowOnly(Keys.BATCH_WRITE, "a batch write");
    return new Committer(
        source.table(), writers, options.copy(Keys.COMMIT, new CommitConfig()), overwrite, queryId);
  }

  @Override
  public StreamingWrite toStreaming() {
    if (Keys.COMMIT.stream().anyMatch(key -> options.get(key).isPresent())) {
      throw new IllegalArgumentException(
          "a stream's writer_id and epoch are its query's id and batch number; drop those options");
    }
    options.allowOnly(Keys.STREAMING_WRITE, "a streaming write");
    return new Committer(source.table(), writers, new CommitConfig(), overwrite, queryId);
  }
}
