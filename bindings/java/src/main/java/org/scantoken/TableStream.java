package org.scantoken;

/** A sequence of scans between offsets. */
public final class TableStream implements AutoCloseable {
  private final Handle handle;

  TableStream(long address) {
    handle = Handle.of("stream", address, Native::streamFree);
  }

  /** The schema of every scan's batches. */
  public RawSchema schema() {
    try (Scope call = new Scope()) {
      return RawSchema.from(out -> Native.streamSchema(handle.share(call), out));
    }
  }

  /** Where the stream begins. Store it: asking again later may give a later one. */
  public Offset initialOffset() {
    return initialOffset(new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Offset initialOffset(Cancel cancel) {
    try (Scope call = new Scope()) {
      return Offset.fromText(
          Utf8.decode(Native.streamInitialOffset(handle.share(call), handle.cancel(call, cancel))));
    }
  }

  /** The furthest offset allowed, or {@code start} itself if nothing is new. */
  public Offset nextOffset(Offset start) {
    return nextOffset(start, new OffsetLimits());
  }

  /** The same, with options. */
  public Offset nextOffset(Offset start, OffsetLimits limits) {
    return nextOffset(start, limits, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Offset nextOffset(Offset start, OffsetLimits limits, Cancel cancel) {
    try (Scope call = new Scope()) {
      return Offset.fromText(
          Utf8.decode(
              Native.streamNextOffset(
                  handle.share(call),
                  call.text(start.toText()),
                  limits.export(call),
                  handle.cancel(call, cancel))));
    }
  }

  /**
   * Plans the rows after {@code start} up to {@code end}, which are the same whenever they are
   * planned.
   */
  public Scan scan(Offset start, Offset end) {
    return scan(start, end, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Scan scan(Offset start, Offset end, Cancel cancel) {
    try (Scope call = new Scope()) {
      return new Scan(
          Native.streamScan(
              handle.share(call),
              call.text(start.toText()),
              call.text(end.toText()),
              handle.cancel(call, cancel)));
    }
  }

  /** Says that nothing up to the offset is needed any more. */
  public void commit(Offset offset) {
    commit(offset, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public void commit(Offset offset, Cancel cancel) {
    try (Scope call = new Scope()) {
      Native.streamCommit(
          handle.share(call), call.text(offset.toText()), handle.cancel(call, cancel));
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
