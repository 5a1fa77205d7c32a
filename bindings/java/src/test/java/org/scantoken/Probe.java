package org.scantoken;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.rocksdb.RocksDB;

/** Programs that {@link ProcessTest} runs, each in a new JVM. */
public final class Probe {
  private Probe() {}

  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[1]);
    switch (args[0]) {
      case "job" -> job(folder.resolve("table"));
      case "rocksdb-first" -> {
        Neighbours.rocksDb(folder);
        job(folder.resolve("table"));
        Neighbours.rocksDb(folder);
      }
      case "rocksdb-last" -> {
        job(folder.resolve("table"));
        Neighbours.rocksDb(folder);
        job(folder.resolve("again"));
      }
      case "signals" -> {
        String before = status("SigCgt") + status("SigIgn");
        job(folder.resolve("table"));
        System.out.println(before.equals(status("SigCgt") + status("SigIgn")) ? "same" : "changed");
      }
      case "exit" -> exitWhileReading(folder.resolve("table"));
      case "loop" -> Neighbours.loop(folder.resolve("table"));
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  /** Writes, plans and reads 100 rows. */
  public static long job(Path folder) {
    try (Client client = new Client();
        Table table = Names.create(client, folder, 100)) {
      long rows =
          Names.plan(table, new ScanConfig().filter(Filter.less("id", 42))).stream()
              .mapToLong(token -> Names.count(client, token))
              .sum();
      System.out.println("rows " + rows);
      return rows;
    }
  }

  private static void exitWhileReading(Path folder) throws InterruptedException {
    Client client = new Client();
    Token token =
        Names.plan(Names.create(client, folder, 1000), new ScanConfig().batchRows(1)).get(0);
    System.out.println("rows " + client.open(token).next().rowCount());
    CountDownLatch reading = new CountDownLatch(1);
    new Thread(
            () -> {
              while (Names.count(client, token) > 0) {
                reading.countDown();
              }
            })
        .start();
    reading.await();
    System.exit(0);
  }

  private static String status(String field) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith(field))
        .findFirst()
        .orElseThrow();
  }

  /** What needs other jars, apart so that the rest loads without them. */
  private static final class Neighbours {
    static void rocksDb(Path folder) throws Exception {
      try (RocksDB db = RocksDB.open(folder.resolve("rocks").toString())) {
        db.put(new byte[] {1}, new byte[] {7});
        System.out.println("rocks " + db.get(new byte[] {1})[0]);
      }
    }

    /**
     * Prints the rows of 100,000 tokens, the median growth in KiB over 10,000 of them, and the
     * growth in descriptors. A leak shows in every stretch, and the JIT's memory in only a few.
     */
    static void loop(Path folder) throws IOException {
      try (Client client = new Client();
          Table table = Names.create(client, folder, 10);
          BufferAllocator allocator = new RootAllocator()) {
        byte[] token =
            Names.plan(table, new ScanConfig().filter(Filter.equal("id", 3))).get(0).toBytes();
        Cancel shared = new Cancel();
        readArrow(client.open(Token.fromBytes(token)), allocator);
        long descriptors = descriptors();
        long rows = 0;
        long[] growth = new long[10];
        for (int stretch = 0; stretch < growth.length; stretch++) {
          long before = residentKib();
          for (int i = 0; i < 10_000; i++) {
            rows += readArrow(client.open(Token.fromBytes(token), shared), allocator);
          }
          growth[stretch] = residentKib() - before;
        }
        Arrays.sort(growth);
        System.out.println(
            rows + " " + growth[growth.length / 2] + " " + (descriptors() - descriptors));
      }
    }

    private static long readArrow(Scanner scanner, BufferAllocator allocator) throws IOException {
      long rows = 0;
      try (ArrowReader reader = ArrowData.reader(scanner, allocator)) {
        while (reader.loadNextBatch()) {
          rows += reader.getVectorSchemaRoot().getRowCount();
        }
      }
      return rows;
    }

    private static long residentKib() throws IOException {
      return Long.parseLong(status("RssAnon").replaceAll("[^0-9]", ""));
    }

    private static long descriptors() {
      return new File("/proc/self/fd").list().length;
    }
  }
}
