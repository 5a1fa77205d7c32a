package org.scantoken;

import java.nio.LongBuffer;
import java.util.List;

/** Rows in native memory, laid out as Arrow's. A batch outlives the scanner that made it. */
public final class RawBatch implements AutoCloseable {
  private final Handle handle;
  private final RawArray root;

  RawBatch(Handle handle, long[] tree) {
    this.handle = handle;
    this.root = RawArray.read(LongBuffer.wrap(tree), handle);
  }

  /** How many rows it has: at least one. */
  public int rowCount() {
    return Math.toIntExact(root.length());
  }

  /** The columns, in the order of the schema's children. */
  public List<RawArray> columns() {
    return asArray().children();
  }

  /** The whole batch as a struct array, which {@link TableWriter#write} takes. */
  public RawArray asArray() {
    handle.checkOpen();
    return root;
  }

  /** Frees the buffers. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }
}
