package org.scantoken;

import java.time.Duration;

/** Options of compaction, repair and expiry. */
public final class UpkeepConfig extends Config<UpkeepConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public UpkeepConfig() {}

  /** For expiry: how long ago a snapshot must have been superseded. */
  public UpkeepConfig olderThan(Duration age) {
    return option("older_than", text(age));
  }
}
