package org.scantoken;

import java.io.Serializable;
import java.util.Objects;

/** A position in a stream. Equal positions are equal. */
public final class Offset implements Serializable {
  private static final long serialVersionUID = 1;

  private final String text;

  private Offset(String text) {
    this.text = Objects.requireNonNull(text);
  }

  /** From the result of {@link #toText}, which is checked when a stream is given it. */
  public static Offset fromText(String text) {
    return new Offset(text);
  }

  /** The form that every language's binding shares: one line of JSON, to store as it is. */
  public String toText() {
    return text;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Offset offset && text.equals(offset.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
