package org.scantoken;

/** How to cut a token: give one of the two. */
public final class SplitConfig extends Config<SplitConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public SplitConfig() {}

  /** Into at most this many. */
  public SplitConfig parts(int count) {
    return option("parts", String.valueOf(count));
  }

  /** Into parts of about this many stored bytes. */
  public SplitConfig size(long bytes) {
    return option("size", String.valueOf(bytes));
  }
}
