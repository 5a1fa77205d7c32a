package org.scantoken;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One part of a scan, for any process to read. It is a plain immutable value that needs no closing,
 * and none of its methods does I/O.
 */
public final class Token implements Serializable {
  private static final long serialVersionUID = 1;

  // Plain and not transient, for serializers such as Kryo that copy fields and ignore writeReplace.
  private final byte[] bytes;
  private final String id;
  private final String rootId;
  private final String[] hosts;
  private final long estimatedRows;
  private final long estimatedBytes;
  private final boolean canResume;

  private Token(long token) {
    bytes = Native.tokenData(token);
    id = Utf8.decode(Native.tokenId(token));
    rootId = Utf8.decode(Native.tokenRootId(token));
    hosts =
        IntStream.range(0, Native.tokenHostCount(token))
            .mapToObj(i -> Utf8.decode(Native.tokenHost(token, i)))
            .toArray(String[]::new);
    estimatedRows = Native.tokenEstimatedRows(token);
    estimatedBytes = Native.tokenEstimatedBytes(token);
    canResume = Native.tokenCanResume(token);
  }

  /** From untrusted bytes. Damage is {@link ScanTokenException.InvalidToken}. */
  public static Token fromBytes(byte[] bytes) {
    try (Scope call = new Scope()) {
      return take(Native.tokenParse(call.bytes(bytes)));
    }
  }

  /** From the result of {@link #toText}, as untrusted. */
  public static Token fromText(String base64) {
    try (Scope call = new Scope()) {
      return take(Native.tokenParseText(call.text(base64)));
    }
  }

  /** The form that every language's binding shares. */
  public byte[] toBytes() {
    return bytes.clone();
  }

  /** The bytes as one line of base64. */
  public String toText() {
    try (Scope call = new Scope()) {
      return Utf8.decode(Native.tokenText(export(call)));
    }
  }

  /** 32 hex digits that follow from the token's contents. */
  public String id() {
    return id;
  }

  /** The id of the planned token that this one was split, narrowed or resumed from, or its own. */
  public String rootId() {
    return rootId;
  }

  /** The hosts to run it on, best first. */
  public List<String> hosts() {
    return List.of(hosts);
  }

  /** Rows after pruning. */
  public long estimatedRows() {
    return estimatedRows;
  }

  /** Decoded bytes after pruning. */
  public long estimatedBytes() {
    return estimatedBytes;
  }

  /** Whether a scanner of this token can give a checkpoint. */
  public boolean canResume() {
    return canResume;
  }

  /** The schema of its batches. */
  public RawSchema schema() {
    try (Scope call = new Scope()) {
      return RawSchema.from(out -> Native.tokenSchema(export(call), out));
    }
  }

  /** JSON: its table, columns, filter, snapshot, replicas and the range that it covers. */
  public String inspect() {
    try (Scope call = new Scope()) {
      return Utf8.decode(Native.tokenInspect(export(call)));
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Token token && Arrays.equals(bytes, token.bytes);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return "Token[" + id + "]";
  }

  /** Copies and frees a native token. */
  static Token take(long token) {
    try {
      return new Token(token);
    } finally {
      Native.tokenFree(token);
    }
  }

  static Optional<Token> takeIfAny(long token) {
    return token == 0 ? Optional.empty() : Optional.of(take(token));
  }

  /** As a native token that lives until {@code call} closes. */
  long export(Scope call) {
    return call.own(Native.tokenParse(call.bytes(bytes)), Native::tokenFree);
  }

  private Object writeReplace() {
    return new Serialized(bytes);
  }

  private void readObject(@SuppressWarnings("unused") ObjectInputStream input)
      throws InvalidObjectException {
    throw new InvalidObjectException("a token is serialized as its bytes");
  }

  /** Only the bytes travel, and they are verified on arrival. */
  private static final class Serialized implements Serializable {
    private static final long serialVersionUID = 1;

    private final byte[] bytes;

    Serialized(byte[] bytes) {
      this.bytes = bytes;
    }

    private Object readResolve() {
      return fromBytes(bytes);
    }
  }
}
