package org.scantoken;

/** How far a stream's next offset may go. By default: to the end. */
public final class OffsetLimits extends Config<OffsetLimits> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public OffsetLimits() {}

  /** The most rows. */
  public OffsetLimits maxRows(long rows) {
    return option("max_rows", String.valueOf(rows));
  }

  /** The most bytes. */
  public OffsetLimits maxBytes(long bytes) {
    return option("max_bytes", String.valueOf(bytes));
  }

  /** The most files. */
  public OffsetLimits maxFiles(long files) {
    return option("max_files", String.valueOf(files));
  }

  /** An offset not to pass. */
  public OffsetLimits ceiling(Offset offset) {
    return option("ceiling", offset.toText());
  }
}
