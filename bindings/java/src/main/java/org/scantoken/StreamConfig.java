package org.scantoken;

import java.time.Duration;
import java.time.Instant;

/** What a stream reads. By default: all that the table has, and then what follows. */
public final class StreamConfig extends ReadConfig<StreamConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public StreamConfig() {}

  /** Yields only what is yet to come. */
  public StreamConfig startAtLatest() {
    return option("start", "latest");
  }

  /** Yields only what comes after this version. */
  public StreamConfig startAfter(long version) {
    return option("start", String.valueOf(version));
  }

  /** Yields only what comes after this time. */
  public StreamConfig startAfter(Instant time) {
    return option("start", text(time));
  }

  /** On a restart, the stored offset, so that the stream keeps the schema that it began with. */
  public StreamConfig resume(Offset offset) {
    return option("resume", offset.toText());
  }

  /** The folder for the log of files seen, which a table of files needs. */
  public StreamConfig stateDir(String path) {
    return option("state_dir", path);
  }

  /** Names a hold that keeps unread history from expiring. */
  public StreamConfig hold(String name) {
    return option("hold", name);
  }

  /** How long the hold lasts after each commit. */
  public StreamConfig holdLifetime(Duration lifetime) {
    return option("hold_lifetime", text(lifetime));
  }
}
