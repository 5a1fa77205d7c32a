package org.scantoken;

import java.time.Instant;

/** What a scan reads. By default: every row and column of the newest snapshot. */
public final class ScanConfig extends ReadConfig<ScanConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public ScanConfig() {}

  /** Reads this version. */
  public ScanConfig snapshot(long version) {
    return option("snapshot", String.valueOf(version));
  }

  /** Reads the table as it was then. */
  public ScanConfig snapshot(Instant time) {
    return option("snapshot", text(time));
  }

  /** Lets each token read whatever is newest when it is opened. */
  public ScanConfig latestSnapshot() {
    return option("snapshot", "latest");
  }

  /** The most rows for each token, after the filter. */
  public ScanConfig limit(long rows) {
    return option("limit", String.valueOf(rows));
  }
}
