package org.scantoken;

import java.util.HashSet;
import java.util.Set;

/**
 * Stops the calls that it was given to, which throw {@link ScanTokenException.Cancelled}. It never
 * resets, and needs no closing.
 */
public final class Cancel {
  private final Set<Long> natives = new HashSet<>();
  private boolean cancelled;

  /** One that is not yet cancelled. */
  public Cancel() {}

  /** Cancels, from any thread, and does not wait for the calls to end. */
  public synchronized void cancel() {
    cancelled = true;
    natives.forEach(Native::cancelRequest);
  }

  /** Whether {@link #cancel} was called. */
  public synchronized boolean isCancelled() {
    return cancelled;
  }

  /** Passes cancellation on to a native cancel handle until {@code scope} closes. */
  synchronized void forward(long target, Scope scope) {
    scope.defer(() -> forget(target));
    natives.add(target);
    if (cancelled) {
      Native.cancelRequest(target);
    }
  }

  private synchronized void forget(long target) {
    natives.remove(target);
  }
}
