package org.scantoken;

import java.util.List;
import java.util.Objects;

/**
 * What the configs of scans and streams share.
 *
 * @param <T> the config itself
 */
public abstract class ReadConfig<T extends ReadConfig<T>> extends Config<T> {
  private static final long serialVersionUID = 1;

  private Filter filter;

  ReadConfig() {}

  /**
   * Adds columns, named as in a {@link Filter}. Without this call all are read; with no names,
   * batches only count rows.
   */
  public T columns(String... names) {
    return columns(List.of(names));
  }

  /** The same, from a list. */
  public T columns(List<String> names) {
    return option("columns", String.join(",", names));
  }

  /** The first primary key, or a prefix of one, as a JSON array. */
  public T lowerKey(String json) {
    return option("lower_key", json);
  }

  /** The primary key, or prefix, to stop before. */
  public T upperKey(String json) {
    return option("upper_key", json);
  }

  /** Reads in key order, so that a scanner can give a checkpoint. */
  public T faultTolerant(boolean ordered) {
    return option("fault_tolerant", String.valueOf(ordered));
  }

  /** Stored bytes for each token. */
  public T splitSize(long bytes) {
    return option("split_size", String.valueOf(bytes));
  }

  /** Binds planning, split, narrow and checkpoint. */
  public T maxTokenSize(long bytes) {
    return option("max_token_size", String.valueOf(bytes));
  }

  /** The most rows in a batch. */
  public T batchRows(int rows) {
    return option("batch_rows", String.valueOf(rows));
  }

  /** The most bytes in a batch, though one row may be larger. */
  public T batchBytes(long bytes) {
    return option("batch_bytes", String.valueOf(bytes));
  }

  /** Which replica a scanner tries first. */
  public T replicaSelection(ReplicaSelection selection) {
    return option("replica_selection", text(selection));
  }

  /** Adds hosts to spread files over, as hints. */
  public T workers(List<String> hosts) {
    return option("workers", String.join(",", hosts));
  }

  /** The layout of top-level text and binary columns. */
  public T strings(StringLayout layout) {
    return option("strings", text(layout));
  }

  /**
   * Widens unsigned integers and float16, and makes timestamps microseconds and fixed-size binary
   * plain.
   */
  public T portableTypes(boolean portable) {
    return option("portable_types", String.valueOf(portable));
  }

  /** Any text, carried in the tokens for tracing. */
  public T queryId(String id) {
    return option("query_id", id);
  }

  /** Adds a filter. A row must pass all of them. */
  public T filter(Filter condition) {
    T copy = copy();
    ((ReadConfig<T>) copy).filter =
        filter == null ? Objects.requireNonNull(condition) : filter.and(condition);
    return copy;
  }

  @Override
  Object argument() {
    return filter;
  }

  long exportFilter(Scope call) {
    return filter == null ? 0 : filter.export(call);
  }
}
