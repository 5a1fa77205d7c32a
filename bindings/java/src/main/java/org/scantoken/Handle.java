package org.scantoken;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/** A native handle that is freed once, and never during a call. */
final class Handle {
  private static final Cleaner CLEANER = Cleaner.create();

  private final String name;
  private final long address;
  private final Cancel closing;
  private final Cleaner.Cleanable cleanable;
  private final Lock turn = new ReentrantLock();
  private int calls;
  private volatile boolean closed;

  /**
   * Takes over {@code owner}, which frees {@code address}.
   *
   * @param closing is cancelled if closing has calls to wait for
   */
  Handle(String name, long address, Scope owner, Cancel closing) {
    this.name = name;
    this.address = address;
    this.closing = closing;
    this.cleanable = CLEANER.register(this, owner.move()::close);
  }

  static Handle of(String name, long address, LongConsumer free) {
    try (Scope owner = new Scope()) {
      return new Handle(name, owner.own(address, free), owner, new Cancel());
    }
  }

  /** The address, which stays valid until {@code call} closes. Other calls may run meanwhile. */
  synchronized long share(Scope call) {
    checkOpen();
    call.defer(this::leave);
    calls++;
    return address;
  }

  /** Like {@link #share}, for a handle that takes one call at a time. */
  long lock(Scope call) {
    share(call);
    call.defer(turn::unlock);
    turn.lock();
    return address;
  }

  /** A native cancel handle for {@code call}, which closing this handle triggers too. */
  long cancel(Scope call, Cancel callers) {
    return call.cancel(callers, closing);
  }

  /**
   * A handle that {@code open} makes from a native cancel handle. That follows {@code callers} and
   * the new handle's closing for good, but this handle's closing only while {@code open} runs.
   */
  Handle outliving(String childName, Cancel callers, LongUnaryOperator open, LongConsumer free) {
    Cancel childClosing = new Cancel();
    try (Scope owner = new Scope()) {
      long stop = owner.cancel(callers, childClosing);
      long child;
      try (Scope opening = new Scope()) {
        closing.forward(stop, opening);
        child = owner.own(open.applyAsLong(stop), free);
      }
      return new Handle(childName, child, owner, childClosing);
    }
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the " + name + " is closed");
    }
  }

  @SuppressWarnings("ReachabilityFenceUsage") // A closing Scope runs this, as a finally would.
  private synchronized void leave() {
    if (--calls == 0 && closed) {
      notifyAll();
    }
    Reference.reachabilityFence(this);
  }

  /** An interrupt does not cut the wait short, since the memory is still in use; it is kept. */
  synchronized void close() {
    closed = true;
    boolean interrupted = false;
    while (calls > 0) {
      closing.cancel();
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    cleanable.clean();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
