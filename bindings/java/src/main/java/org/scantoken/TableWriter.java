package org.scantoken;

/** Stages rows for a commit. Calls take turns, and after a failure each fails in the same way. */
public final class TableWriter implements AutoCloseable {
  private final Handle handle;

  TableWriter(Handle handle) {
    this.handle = handle;
  }

  /**
   * Adds a batch, whose columns are matched by name. It is copied, so its buffers may be reused at
   * once.
   */
  public void write(RawSchema schema, RawArray batch) {
    try (Scope call = new Scope()) {
      write(schema.export(call), batch.export(call));
    }
  }

  /** From the addresses of an ArrowSchema and an ArrowArray, which are released. */
  void write(long schema, long batch) {
    try (Scope call = new Scope()) {
      Native.writerWrite(handle.lock(call), schema, batch);
    }
  }

  /** Makes the rows durable, though not yet visible. */
  public Stage stage() {
    try (Scope call = new Scope()) {
      return Stage.fromBytes(Native.writerStage(handle.lock(call)));
    }
  }

  /** Discards the rows that were not staged. */
  @Override
  public void close() {
    handle.close();
  }
}
