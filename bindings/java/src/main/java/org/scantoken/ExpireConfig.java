package org.scantoken;

import java.time.Duration;

/** Which snapshots to forget. */
public final class ExpireConfig extends Config<ExpireConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public ExpireConfig() {}

  /** How long ago a snapshot must have been superseded. */
  public ExpireConfig olderThan(Duration age) {
    return option("older_than", text(age));
  }
}
