package org.scantoken.spark;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsDeleteV2;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.scantoken.Filter;

/** A table of any format, as Spark sees it. */
final class SparkTable implements SupportsRead, SupportsWrite, SupportsDeleteV2 {
  private final Source source;
  private final boolean inCatalog;

  private SparkTable(List<String> paths, Options options, boolean inCatalog) {
    source = Advice.BATCH.on(() -> Source.open(paths, options));
    this.inCatalog = inCatalog;
  }

  static SparkTable atPath(Options options) {
    return new SparkTable(options.paths(), options, false);
  }

  static SparkTable inCatalog(String path, Map<String, String> options) {
    return new SparkTable(List.of(path), new Options(options), true);
  }

  @Override
  public String name() {
    return source.name();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 4.0 requires it.
  public StructType schema() {
    return source.changes() ? Source.withChanges(source.columns()) : source.columns();
  }

  @Override
  public Map<String, String> properties() {
    return Map.of("provider", "scantoken", "format", source.table().format());
  }

  // Writing is always claimed, or Spark would fall back to another API and fail obscurely.
  @Override
  public Set<TableCapability> capabilities() {
    Set<TableCapability> all =
        EnumSet.of(
            TableCapability.BATCH_READ,
            TableCapability.MICRO_BATCH_READ,
            TableCapability.BATCH_WRITE,
            TableCapability.STREAMING_WRITE,
            TableCapability.TRUNCATE);
    if (!inCatalog) {
      // The library matches columns by name, so some may be left out. SQL goes by position.
      all.add(TableCapability.ACCEPT_ANY_SCHEMA);
    }
    return all;
  }

  private Options optionsOf(CaseInsensitiveStringMap values) {
    return inCatalog ? Options.inCatalog(values) : new Options(values);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new Pushdown(source, optionsOf(options));
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    if (!source.table().capabilities().contains(org.scantoken.Table.Capability.WRITE)) {
      throw new UnsupportedOperationException(
          name()
              + " is a read-only "
              + source.table().format()
              + " table; write to a tablets table on a file system");
    }
    return new TableWrite.Builder(source, optionsOf(info.options()), info, false);
  }

  @Override
  public boolean canDeleteWhere(Predicate[] predicates) {
    Predicates translator = new Predicates(source.table(), source.columns());
    return Arrays.stream(predicates).allMatch(each -> translator.translate(each).isPresent());
  }

  @Override
  public void deleteWhere(Predicate[] predicates) {
    Predicates translator = new Predicates(source.table(), source.columns());
    source
        .table()
        .delete(
            Filter.allOf(
                Arrays.stream(predicates)
                    .map(each -> translator.translate(each).orElseThrow())
                    .toList()));
  }

  @Override
  public String toString() {
    return "scantoken " + name();
  }
}
