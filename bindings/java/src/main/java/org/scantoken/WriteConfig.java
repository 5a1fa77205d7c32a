package org.scantoken;

import java.time.Duration;

/** How a writer treats its rows. */
public final class WriteConfig extends Config<WriteConfig> {
  private static final long serialVersionUID = 1;

  /** What a row does to the row that has its key. */
  public enum Mode {
    INSERT,
    UPSERT,
    UPDATE,
    DELETE
  }

  /** The defaults. */
  public WriteConfig() {}

  /** By default, {@link Mode#INSERT}. */
  public WriteConfig mode(Mode mode) {
    return option("mode", text(mode));
  }

  /** Rows beyond this are spilled. */
  public WriteConfig bufferSize(long bytes) {
    return option("buffer_size", String.valueOf(bytes));
  }

  /** How long an uncommitted stage is kept. */
  public WriteConfig lease(Duration lease) {
    return option("lease", text(lease));
  }
}
