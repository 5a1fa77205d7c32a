package org.scantoken.spark;

import java.util.function.Supplier;
import org.scantoken.ScanTokenException;

/** Adds, to the failures that a retry cannot mend, what a user of Spark does about them. */
enum Advice {
  BATCH(
      "The table changed after it was loaded: load it again and rerun the query",
      "Rerun the query on a retained version, and use a hold to keep a version from expiring"),
  STREAM(
      "The stream cannot go on from its checkpoint: start it with a new checkpointLocation",
      "Start the stream with a new checkpointLocation and rebuild its output; the option 'hold' keeps unread changes from expiring");

  private final String stale;
  private final String expired;

  Advice(String stale, String expired) {
    this.stale = stale;
    this.expired = expired;
  }

  RuntimeException columnsChanged(String detail, Throwable cause) {
    return new IllegalStateException(detail + ". " + stale, cause);
  }

  <T> T on(Supplier<T> call) {
    try {
      return call.get();
    } catch (ScanTokenException.Stale e) {
      throw new IllegalStateException(e.getMessage() + ". " + stale, e);
    } catch (ScanTokenException.Expired e) {
      throw new IllegalStateException(e.getMessage() + ". " + expired, e);
    }
  }
}
