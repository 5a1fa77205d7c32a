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
  private volatile Throwable lostBatch;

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
    return next(Long.MAX_VALUE);
  }

  /** The same, with at most {@code maxRows} rows, which must be positive. */
  public RawBatch next(long maxRows) {
    if (maxRows < 1) {
      throw new ScanTokenException.InvalidArgument("maxRows must be positive, not " + maxRows);
    }
    try (Scope batch = new Scope()) {
      long array = batch.array();
      fill(array, maxRows);
      try {
        long[] tree = Native.arrayTree(array);
        return tree == null
            ? null
            : new RawBatch(new Handle("batch", array, batch, new Cancel()), tree);
      } catch (Error e) {
        loseBatch(e);
        throw e;
      }
    }
  }

  /** Moves the next batch into an empty ArrowArray, which stays empty at the end. */
  void fill(long array, long maxRows) {
    try (Scope call = new Scope()) {
      long scanner = handle.lock(call);
      checkNothingLost();
      Native.scannerNext(scanner, maxRows, array);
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
  public void exportArrowStream(long address) {
    try (Scope call = new Scope()) {
      checkNothingLost();
      Native.scannerArrowStream(handle.lock(call), address);
    }
  }

  /** Says that the last batch never reached the user, so going on or resuming would skip rows. */
  void loseBatch(Throwable cause) {
    lostBatch = cause;
  }

  private void checkNothingLost() {
    if (lostBatch != null) {
      throw new IllegalStateException(
          "a batch was read but could not be handed over; open the token again", lostBatch);
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
