package org.scantoken.spark;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.scantoken.Cancel;

/** Cancels native calls once this thread's task is killed. Spark only looks between batches. */
final class KillWatch implements AutoCloseable {
  private static final long PERIOD_MILLIS = 50;
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, KillWatch::daemon);

  private final Cancel cancel = new Cancel();
  private final Future<?> polling;

  KillWatch() {
    TaskContext task = TaskContext.get();
    polling =
        TIMER.scheduleWithFixedDelay(
            () -> {
              if (task.isInterrupted()) {
                cancel.cancel();
              }
            },
            PERIOD_MILLIS,
            PERIOD_MILLIS,
            TimeUnit.MILLISECONDS);
    // Also covers an owner whose constructor fails.
    task.addTaskCompletionListener((TaskCompletionListener) unused -> close());
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "scantoken-kill-watch");
    thread.setDaemon(true);
    return thread;
  }

  Cancel cancel() {
    return cancel;
  }

  @Override
  public void close() {
    polling.cancel(false);
  }
}
