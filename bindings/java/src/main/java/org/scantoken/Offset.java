package org.scantoken;

import java.io.Serializable;
import java.util.Objects;

/**
 * A position in a stream. Equal positions are equal.
 *
 * @param json one line, to store as it is
 */
public record Offset(String json) implements Serializable {
  /** From stored text, which is checked when a stream is given it. */
  public Offset {
    Objects.requireNonNull(json);
  }
}
