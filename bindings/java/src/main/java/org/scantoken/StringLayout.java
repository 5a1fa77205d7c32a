package org.scantoken;

/** An Arrow layout for top-level text and binary columns. */
public enum StringLayout {
  /** Offsets and bytes. */
  PLAIN,
  /** Views into several buffers. */
  VIEW,
  /** Indices into each batch's own dictionary. */
  DICTIONARY
}
