package org.scantoken;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A running token, which decodes on the calling thread. Calls take turns. A failed or cancelled
 * scanner keeps failing, and never looks finished.
 */
public final class Scanner implements AutoCloseable {
  private final Handle handle;
  private volatile RuntimeException lostBatch;

  Scanner(Handle handle) {
    this.handle = handle;
  }

  /** The schema of its batches. */
  public RawSchema schema() {
    try (Scope call = new Scope()) {
      return RawSchema.from(out -> Native.scannerSchema(handle.lock(call), out));
    }
  }

  /** The next batch, which is yours to close, or null at the end. */
  public RawBatch next() {
    return next(0);
  }

  /** The same, with at most {@code maxRows} rows unless that is 0. */
  public RawBatch next(long maxRows) {
    try (Scope call = new Scope();
        Scope batch = new Scope()) {
      checkNothingLost();
      long array = batch.array();
      Native.scannerNext(handle.lock(call), maxRows, array);
      long[] root = Native.arrayNode(array);
      return root == null
          ? null
          : new RawBatch(new Handle("batch", array, batch, new Cancel()), root);
    }
  }

  /**
   * A token for exactly the rows not yet handed to you, or nothing if none is left. It works after
   * a cancellation or failure too.
   */
  public Optional<Token> checkpoint() {
    try (Scope call = new Scope()) {
      checkNothingLost();
      return Token.takeIfAny(Native.scannerCheckpoint(handle.lock(call)));
    }
  }

  /** From 0 to 1. It never goes down. */
  public double progress() {
    try (Scope call = new Scope()) {
      return Native.scannerProgress(handle.lock(call));
    }
  }

  /** Its counters by name, such as "rows_returned" and "bytes_read". */
  public Map<String, Long> counters() {
    try (Scope call = new Scope()) {
      long scanner = handle.lock(call);
      List<String> names = Library.counterNames();
      Map<String, Long> counters = new LinkedHashMap<>();
      for (int i = 0; i < names.size(); i++) {
        counters.put(names.get(i), Native.scannerCounter(scanner, i));
      }
      return counters;
    }
  }

  /**
   * Fills the ArrowArrayStream at {@code address}, for another native library to read the remaining
   * rows. The stream outlives the scanner; do not use both at the same time.
   */
  public void exportStream(long address) {
    try (Scope call = new Scope()) {
      checkNothingLost();
      Native.scannerStream(handle.lock(call), address);
    }
  }

  /** Says that the last batch never reached the user, so going on or resuming would skip rows. */
  void loseBatch(RuntimeException cause) {
    lostBatch = cause;
  }

  private void checkNothingLost() {
    if (lostBatch != null) {
      throw new IllegalStateException(
          "a batch could not be loaded into Arrow vectors; open the token again", lostBatch);
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
