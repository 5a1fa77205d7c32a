package org.scantoken;

/** The output types in which to see a table's columns. */
public final class SchemaConfig extends Config<SchemaConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public SchemaConfig() {}

  /** As {@link ReadConfig#strings}. */
  public SchemaConfig strings(StringLayout layout) {
    return option("strings", text(layout));
  }

  /** As {@link ReadConfig#portableTypes}. */
  public SchemaConfig portableTypes(boolean portable) {
    return option("portable_types", String.valueOf(portable));
  }
}
