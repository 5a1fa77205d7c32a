package org.scantoken;

/** What a change to a table did. */
public final class Commit {
  private final long version;
  private final boolean wasRepeated;
  private final long rowsInserted;
  private final long rowsUpdated;
  private final long rowsDeleted;

  private Commit(long commit) {
    version = Native.commitVersion(commit);
    wasRepeated = Native.commitWasRepeated(commit);
    rowsInserted = Native.commitRowsInserted(commit);
    rowsUpdated = Native.commitRowsUpdated(commit);
    rowsDeleted = Native.commitRowsDeleted(commit);
  }

  /** Copies and frees a native commit. */
  static Commit take(long commit) {
    try {
      return new Commit(commit);
    } finally {
      Native.commitFree(commit);
    }
  }

  /** The table's version after it. */
  public long version() {
    return version;
  }

  /** Whether it had been committed before, so that nothing changed now. */
  public boolean wasRepeated() {
    return wasRepeated;
  }

  /** How many keys it added. */
  public long rowsInserted() {
    return rowsInserted;
  }

  /** How many rows it replaced. */
  public long rowsUpdated() {
    return rowsUpdated;
  }

  /** How many keys it removed. */
  public long rowsDeleted() {
    return rowsDeleted;
  }

  @Override
  public String toString() {
    return "Commit[version=%s, wasRepeated=%s, rowsInserted=%s, rowsUpdated=%s, rowsDeleted=%s]"
        .formatted(version, wasRepeated, rowsInserted, rowsUpdated, rowsDeleted);
  }
}
