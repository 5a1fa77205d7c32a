package org.scantoken;

import java.io.Serializable;
import java.util.Arrays;

/** Names rows that are durable but not yet visible, for any process to commit. */
public final class Stage implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] bytes;

  private Stage(byte[] bytes) {
    this.bytes = bytes;
  }

  /** From the result of {@link #toBytes}, which is checked when it is committed. */
  public static Stage fromBytes(byte[] bytes) {
    return new Stage(bytes.clone());
  }

  /** The form that every language's binding shares. */
  public byte[] toBytes() {
    return bytes.clone();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Stage stage && Arrays.equals(bytes, stage.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }
}
