package org.scantoken;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongConsumer;

/** The native objects of one call or one handle, which are freed last first. For one thread. */
final class Scope implements AutoCloseable {
  private final Deque<Runnable> cleanups = new ArrayDeque<>(8);

  Scope() {
    Library.load();
  }

  void defer(Runnable cleanup) {
    cleanups.push(cleanup);
  }

  long own(long address, LongConsumer free) {
    defer(() -> free.accept(address));
    return address;
  }

  /** A new scope that takes over all that this one has. */
  Scope move() {
    Scope heir = new Scope();
    heir.cleanups.addAll(cleanups);
    cleanups.clear();
    return heir;
  }

  long bytes(byte[] bytes) {
    return own(Native.bufferNew(bytes), Native::bufferFree);
  }

  long text(String text) {
    return bytes(Utf8.encode(text));
  }

  /** An empty ArrowSchema. */
  long schema() {
    return own(Native.schemaNew(), Native::schemaFree);
  }

  /** An empty ArrowArray. */
  long array() {
    return own(Native.arrayNew(), Native::arrayFree);
  }

  /** A native cancel handle that follows both sources. */
  long cancel(Cancel callers, Cancel closing) {
    long address = own(Native.cancelNew(), Native::cancelFree);
    callers.forward(address, this);
    closing.forward(address, this);
    return address;
  }

  @Override
  public void close() {
    while (!cleanups.isEmpty()) {
      cleanups.pop().run();
    }
  }
}
