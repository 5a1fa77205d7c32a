package org.scantoken;

/** How a change is published. */
public final class CommitConfig extends Config<CommitConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public CommitConfig() {}

  /**
   * Makes a repeat harmless: a commit whose epoch is not above the writer's highest changes
   * nothing.
   */
  public CommitConfig epoch(String writerId, long epoch) {
    return option("writer_id", writerId).option("epoch", String.valueOf(epoch));
  }

  /** Removes every row first, in the same commit. */
  public CommitConfig overwrite(boolean overwrite) {
    return option("overwrite", String.valueOf(overwrite));
  }
}
