package org.scantoken;

/** How to make a table. */
public final class CreateConfig extends Config<CreateConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public CreateConfig() {}

  /** By default, "tablets". */
  public CreateConfig format(String name) {
    return option("format", name);
  }
}
