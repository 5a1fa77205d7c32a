package org.scantoken;

import java.util.List;

/** Rows in native memory, laid out as Arrow's. A batch outlives the scanner that made it. */
public final class RawBatch implements AutoCloseable {
  private final Handle handle;
  private final RawArray root;

  RawBatch(Handle handle, long[] node) {
    this.handle = handle;
    this.root = RawArray.read(node, handle);
  }

  /** How many rows it has: at least one. */
  public int rows() {
    return Math.toIntExact(root.length());
  }

  /** The columns, in the order of the schema's children. */
  public List<RawArray> columns() {
    return root().children();
  }

  /** The whole batch as a struct array, which {@link TableWriter#write} takes. */
  public RawArray root() {
    handle.checkOpen();
    return root;
  }

  /** Frees the buffers. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }
}
