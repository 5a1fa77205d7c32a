package org.scantoken;

import java.time.Duration;
import java.time.Instant;

/** What a hold keeps, and for how long. */
public final class HoldConfig extends Config<HoldConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public HoldConfig() {}

  /** The first version to keep. By default, the newest. */
  public HoldConfig snapshot(long version) {
    return option("snapshot", String.valueOf(version));
  }

  /** The same, by time. */
  public HoldConfig snapshot(Instant time) {
    return option("snapshot", text(time));
  }

  /** When the hold lapses. */
  public HoldConfig lifetime(Duration lifetime) {
    return option("lifetime", text(lifetime));
  }
}
