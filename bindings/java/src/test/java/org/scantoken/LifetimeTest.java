package org.scantoken;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class LifetimeTest extends Fixture {
  @Test
  void childrenOutliveTheirParents() {
    List<Long> expected = ids(List.of(token())).subList(0, 10);
    Scan scan = table.scan(new ScanConfig().faultTolerant(true).batchRows(10));
    TableWriter writer = table.newWriter();
    table.close();
    Scanner scanner = client.open(scan.token(0));
    client.close();
    scan.close();
    RawBatch batch = scanner.next();
    scanner.close();
    assertEquals(expected, take(batch));
    try (writer) {
      writer.write(Names.SCHEMA, Names.batch(ROWS, ROWS + 1));
      assertTrue(writer.stage().toBytes().length > 0);
    }
  }

  @Test
  void closingTwiceIsHarmlessAndUseAfterItIsAnError() throws Exception {
    Token token = token();
    Scan scan = table.scan();
    TableWriter writer = table.newWriter();
    Scanner scanner = client.open(token);
    RawBatch batch = scanner.next();
    RawArray column = batch.columns().get(0);
    for (AutoCloseable handle : List.of(client, table, scan, writer, scanner, batch)) {
      handle.close();
      handle.close();
    }
    for (Executable call :
        List.<Executable>of(
            () -> client.open(token),
            table::format,
            scan::tokens,
            writer::stage,
            scanner::next,
            scanner::checkpoint,
            scanner::progress,
            batch::columns,
            () -> column.bufferAddress(1))) {
      assertFails(IllegalStateException.class, "is closed", call);
    }
  }

  @Test
  void closeCancelsWaitsAndFreesOnceEvenIfInterrupted() throws Exception {
    AtomicInteger frees = new AtomicInteger();
    Handle handle = Handle.of("thing", 1, address -> frees.incrementAndGet());
    Thread closer =
        new Thread(
            () -> {
              Thread.currentThread().interrupt();
              handle.close();
              frees.addAndGet(Thread.interrupted() ? 10 : 0);
            });
    try (Scope call = new Scope()) {
      handle.share(call);
      long cancel = handle.cancel(call, new Cancel());
      closer.start();
      while (closer.isAlive() && closer.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
      assertEquals(0, frees.get());
      assertThrows(IllegalStateException.class, () -> handle.share(call));
      long realClient = call.own(Native.clientNew(0), Native::clientFree);
      long uri = call.text(folder.resolve("names 😀").toString());
      assertThrows(
          ScanTokenException.Cancelled.class,
          () -> Native.tableOpen(realClient, uri, 0, 0, cancel));
    }
    closer.join();
    handle.close();
    assertEquals(11, frees.get());
  }

  @Test
  void closeDuringReadsIsAnErrorAndNeverAShortResult() {
    Token token = plan(new ScanConfig().batchRows(1)).get(0);
    long total = Names.count(client, token);
    Random random = new Random(1);
    for (int round = 0; round < 50; round++) {
      Scanner scanner = client.open(token);
      AtomicInteger rows = new AtomicInteger();
      List<CompletableFuture<Boolean>> readers =
          Stream.generate(
                  () ->
                      CompletableFuture.supplyAsync(
                          () -> reachesEnd(scanner, rows), task -> new Thread(task).start()))
              .limit(2)
              .toList();
      for (int wanted = random.nextInt(50); rows.get() < wanted && !readers.get(0).isDone(); ) {
        Thread.onSpinWait();
      }
      scanner.close();
      List<Boolean> ends = readers.stream().map(CompletableFuture::join).toList();
      assertTrue(!ends.contains(true) || rows.get() == total);
    }
  }

  private static boolean reachesEnd(Scanner scanner, AtomicInteger rows) {
    try {
      for (RawBatch batch = scanner.next(); batch != null; batch = scanner.next()) {
        rows.addAndGet(take(batch).size());
      }
      return true;
    } catch (ScanTokenException.Cancelled | IllegalStateException e) {
      return false;
    }
  }

  @Test
  void lateCancelHitsNoOtherScan() {
    Cancel cancel = new Cancel();
    client.open(token(), cancel).close();
    try (Scanner other = client.open(token())) {
      cancel.cancel();
      assertEquals(10, take(other.next()).size());
    }
  }

  @Test
  void collectorFreesAForgottenHandleButNotOneInUse() throws InterruptedException {
    CountDownLatch freed = new CountDownLatch(1);
    try (Scope call = new Scope()) {
      Handle.of("thing", 1, address -> freed.countDown()).share(call);
      System.gc();
      assertFalse(freed.await(100, TimeUnit.MILLISECONDS));
    }
    System.gc();
    assertTrue(freed.await(60, TimeUnit.SECONDS));
  }
}
