package org.scantoken;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** One planned read. Without a limit, its tokens return each matching row exactly once. */
public final class Scan implements AutoCloseable {
  private final Handle handle;

  Scan(long address) {
    handle = Handle.of("scan", address, Native::scanFree);
  }

  /** The schema of every batch of every token. */
  public RawSchema schema() {
    try (Scope call = new Scope()) {
      return RawSchema.from(out -> Native.scanSchema(handle.share(call), out));
    }
  }

  /** Rows after pruning. */
  public long estimatedRows() {
    try (Scope call = new Scope()) {
      return Native.scanEstimatedRows(handle.share(call));
    }
  }

  /** Decoded bytes after pruning. */
  public long estimatedBytes() {
    try (Scope call = new Scope()) {
      return Native.scanEstimatedBytes(handle.share(call));
    }
  }

  /** How many tokens it has. */
  public int tokenCount() {
    try (Scope call = new Scope()) {
      return Native.scanTokenCount(handle.share(call));
    }
  }

  /** Serializes one token, without I/O. */
  public Token token(int index) {
    try (Scope call = new Scope()) {
      return Token.take(
          Native.scanToken(handle.share(call), Objects.checkIndex(index, tokenCount())));
    }
  }

  /** Serializes all the tokens. */
  public List<Token> tokens() {
    return IntStream.range(0, tokenCount()).mapToObj(this::token).toList();
  }

  /** JSON: the columns, filter and estimates, and what each step of pruning left. */
  public String explain() {
    try (Scope call = new Scope()) {
      return Utf8.decode(Native.scanExplain(handle.share(call)));
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
