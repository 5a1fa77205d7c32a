package org.scantoken;

import java.time.Duration;

/** How a writer treats its rows. */
public final class WriterConfig extends Config<WriterConfig> {
  private static final long serialVersionUID = 1;

  /** What a row does to the row that has its key. */
  public enum Mode {
    INSERT,
    UPSERT,
    UPDATE,
    DELETE
  }

  /** The defaults. */
  public WriterConfig() {}

  /** By default, {@link Mode#INSERT}. */
  public WriterConfig mode(Mode mode) {
    return option("mode", text(mode));
  }

  /** Rows beyond this are spilled. */
  public WriterConfig bufferSize(long bytes) {
    return option("buffer_size", String.valueOf(bytes));
  }

  /** How long an uncommitted stage is kept. */
  public WriterConfig lease(Duration lease) {
    return option("lease", text(lease));
  }
}
