package org.scantoken;

import java.io.Serializable;

/**
 * What a change to a table did.
 *
 * @param version the table's version after it
 * @param repeated whether it had been committed before, so that nothing changed now
 */
public record Commit(
    long version, boolean repeated, long rowsInserted, long rowsUpdated, long rowsDeleted)
    implements Serializable {
  /** Copies and frees a native commit. */
  static Commit take(long commit) {
    try {
      return new Commit(
          Native.commitVersion(commit),
          Native.commitWasRepeated(commit),
          Native.commitRowsInserted(commit),
          Native.commitRowsUpdated(commit),
          Native.commitRowsDeleted(commit));
    } finally {
      Native.commitFree(commit);
    }
  }
}
