package org.scantoken;

import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;

/** A logical data set. What its format cannot do is {@link ScanTokenException.Unsupported}. */
public final class Table implements AutoCloseable {
  /** Something that a table may be able to do. */
  public enum Capability {
    SCAN(1),
    STREAM(2),
    WRITE(4),
    DELETE(8),
    TIME_TRAVEL(16);

    private final int bit;

    Capability(int bit) {
      this.bit = bit;
    }
  }

  private static final long NO_OPTIONS = 0;

  private final Handle handle;

  Table(long address) {
    handle = Handle.of("table", address, Native::tableFree);
  }

  /** Its format's name: "parquet", "orc" or "tablets". */
  public String format() {
    try (Scope call = new Scope()) {
      return Utf8.decode(Native.tableFormat(handle.share(call)));
    }
  }

  /** What it can do. */
  public Set<Capability> capabilities() {
    try (Scope call = new Scope()) {
      int bits = Native.tableCapabilities(handle.share(call));
      Set<Capability> present = EnumSet.allOf(Capability.class);
      present.removeIf(capability -> (bits & capability.bit) == 0);
      return present;
    }
  }

  /** All its columns. */
  public RawSchema schema() {
    return schema(new SchemaConfig());
  }

  /** The same, with options. */
  public RawSchema schema(SchemaConfig config) {
    return schema(config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public RawSchema schema(SchemaConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      return RawSchema.from(
          out ->
              Native.tableSchema(
                  handle.share(call), config.export(call), handle.cancel(call, cancel), out));
    }
  }

  /** JSON: its columns, snapshot and the format's layout. */
  public String describe() {
    return describe(new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public String describe(Cancel cancel) {
    try (Scope call = new Scope()) {
      return Utf8.decode(Native.tableDescribe(handle.share(call), handle.cancel(call, cancel)));
    }
  }

  /**
   * Throws unless a scan would accept the filter, so that an engine can offer its conjuncts singly.
   */
  public void checkFilter(Filter filter) {
    checkFilter(filter, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public void checkFilter(Filter filter, Cancel cancel) {
    try (Scope call = new Scope()) {
      Native.tableCheckFilter(handle.share(call), filter.export(call), handle.cancel(call, cancel));
    }
  }

  /** Plans a scan. The same table state and config give the same token bytes. */
  public Scan scan() {
    return scan(new ScanConfig());
  }

  /** The same, with options. */
  public Scan scan(ScanConfig config) {
    return scan(config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Scan scan(ScanConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      return new Scan(
          Native.scanNew(
              handle.share(call),
              config.export(call),
              config.exportFilter(call),
              handle.cancel(call, cancel)));
    }
  }

  /** Follows the table: each commit's changes, or each new file. */
  public TableStream stream() {
    return stream(new StreamConfig());
  }

  /** The same, with options. */
  public TableStream stream(StreamConfig config) {
    return stream(config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public TableStream stream(StreamConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      return new TableStream(
          Native.streamNew(
              handle.share(call),
              config.export(call),
              config.exportFilter(call),
              handle.cancel(call, cancel)));
    }
  }

  /** Starts to stage rows. */
  public TableWriter newWriter() {
    return newWriter(new WriterConfig());
  }

  /** The same, with options. */
  public TableWriter newWriter(WriterConfig config) {
    return newWriter(config, new Cancel());
  }

  /** The same; {@code cancel} also stops the writer's later calls. */
  public TableWriter newWriter(WriterConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      long table = handle.share(call);
      long options = config.export(call);
      return new TableWriter(
          handle.outliving(
              "writer",
              cancel,
              stop -> Native.writerNew(table, options, stop),
              Native::writerFree));
    }
  }

  /** Publishes all the stages or none. */
  public Commit commit(Collection<Stage> stages) {
    return commit(stages, new CommitConfig());
  }

  /** The same, with options. */
  public Commit commit(Collection<Stage> stages, CommitConfig config) {
    return commit(stages, config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Commit commit(Collection<Stage> stages, CommitConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      return Commit.take(
          Native.tableCommit(
              handle.share(call),
              export(stages, call),
              config.export(call),
              handle.cancel(call, cancel)));
    }
  }

  /** Frees the storage of stages that will not be committed. It never harms a committed one. */
  public void abort(Collection<Stage> stages) {
    abort(stages, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public void abort(Collection<Stage> stages, Cancel cancel) {
    try (Scope call = new Scope()) {
      Native.tableAbort(handle.share(call), export(stages, call), handle.cancel(call, cancel));
    }
  }

  /** Deletes the rows that pass the filter. */
  public Commit delete(Filter filter) {
    return delete(filter, new CommitConfig());
  }

  /** The same, with options. */
  public Commit delete(Filter filter, CommitConfig config) {
    return delete(filter, config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Commit delete(Filter filter, CommitConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      return Commit.take(
          Native.tableDelete(
              handle.share(call),
              filter.export(call),
              config.export(call),
              handle.cancel(call, cancel)));
    }
  }

  /** Applies a JSON change, or an array of them, as one commit. The C header lists the actions. */
  public Commit alter(String changes) {
    return alter(changes, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Commit alter(String changes, Cancel cancel) {
    try (Scope call = new Scope()) {
      return Commit.take(
          Native.tableAlter(handle.share(call), call.text(changes), handle.cancel(call, cancel)));
    }
  }

  /** JSON: the snapshots, oldest first, and the holds. */
  public String history() {
    return history(new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public String history(Cancel cancel) {
    try (Scope call = new Scope()) {
      return Utf8.decode(Native.tableHistory(handle.share(call), handle.cancel(call, cancel)));
    }
  }

  /**
   * Keeps the newest snapshot and all later ones from expiring, in place of any hold of that name.
   * Reports JSON.
   */
  public String hold(String name) {
    return hold(name, new HoldConfig());
  }

  /** The same, with options. */
  public String hold(String name, HoldConfig config) {
    return hold(name, config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public String hold(String name, HoldConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      return Utf8.decode(
          Native.tableHold(
              handle.share(call),
              call.text(name),
              config.export(call),
              handle.cancel(call, cancel)));
    }
  }

  /** Ends a hold. */
  public void releaseHold(String name) {
    releaseHold(name, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public void releaseHold(String name, Cancel cancel) {
    try (Scope call = new Scope()) {
      Native.tableReleaseHold(handle.share(call), call.text(name), handle.cancel(call, cancel));
    }
  }

  /** Rewrites overlapping, small and partly deleted files. Reports JSON. */
  public String compact() {
    return compact(new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public String compact(Cancel cancel) {
    try (Scope call = new Scope()) {
      return Utf8.decode(
          Native.tableCompact(handle.share(call), NO_OPTIONS, handle.cancel(call, cancel)));
    }
  }

  /** Replaces missing and damaged replicas from good ones. Reports JSON. */
  public String repair() {
    return repair(new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public String repair(Cancel cancel) {
    try (Scope call = new Scope()) {
      return Utf8.decode(
          Native.tableRepair(handle.share(call), NO_OPTIONS, handle.cancel(call, cancel)));
    }
  }

  /** Forgets old snapshots and removes the files that nothing names. Reports JSON. */
  public String expire() {
    return expire(new ExpireConfig());
  }

  /** The same, with options. */
  public String expire(ExpireConfig config) {
    return expire(config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public String expire(ExpireConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      return Utf8.decode(
          Native.tableExpire(handle.share(call), config.export(call), handle.cancel(call, cancel)));
    }
  }

  /** Removes the table, its history and its replicas for good. */
  public void drop() {
    drop(new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public void drop(Cancel cancel) {
    try (Scope call = new Scope()) {
      Native.tableDrop(handle.share(call), handle.cancel(call, cancel));
    }
  }

  private static long export(Collection<Stage> stages, Scope call) {
    long list = call.own(Native.stagesNew(), Native::stagesFree);
    stages.forEach(stage -> Native.stagesAdd(list, call.bytes(stage.toBytes())));
    return list;
  }

  @Override
  public void close() {
    handle.close();
  }
}
