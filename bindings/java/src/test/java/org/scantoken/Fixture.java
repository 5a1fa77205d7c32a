package org.scantoken;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A client, a table of {@link Names}, and an allocator that every test must leave empty. */
abstract class Fixture {
  static final int ROWS = 1000;

  @TempDir Path folder;
  final Client client = new Client();
  final BufferAllocator allocator = new RootAllocator();
  Table table;

  @BeforeEach
  void createTable() {
    table = Names.create(client, folder.resolve("names 😀"), ROWS);
  }

  @AfterEach
  void closeAll() {
    table.close();
    client.close();
    assertEquals(0, allocator.getAllocatedMemory());
    allocator.close();
  }

  List<Token> plan(ScanConfig config) {
    return Names.plan(table, config);
  }

  /** One tablet's token, which has many batches. */
  Token token() {
    return plan(new ScanConfig().faultTolerant(true).batchRows(10)).get(0);
  }

  List<Long> ids(ScanConfig config) {
    return ids(plan(config));
  }

  List<Long> ids(List<Token> tokens) {
    return ids(client, tokens);
  }

  /** The first column of the tokens' rows, sorted. */
  static List<Long> ids(Client client, List<Token> tokens) {
    List<Long> ids = new ArrayList<>();
    for (Token token : tokens) {
      try (Scanner scanner = client.open(token)) {
        for (RawBatch batch = scanner.next(); batch != null; batch = scanner.next()) {
          ids.addAll(take(batch));
        }
      }
    }
    Collections.sort(ids);
    return ids;
  }

  /** The first column of a batch, which is closed. */
  static List<Long> take(RawBatch batch) {
    try (batch) {
      long values = batch.columns().get(0).bufferAddress(1);
      return LongStream.range(0, batch.rowCount())
          .map(row -> MemoryUtil.getLong(values + 8 * row))
          .boxed()
          .toList();
    }
  }

  static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  static void assertFails(Class<? extends Throwable> type, String part, Executable call) {
    assertContains(assertThrows(type, call).getMessage(), part);
  }

  static void assertContains(String text, String part) {
    assertTrue(text.contains(part), () -> "no '" + part + "' in: " + text);
  }

  static <T extends Serializable> T sent(T value, Class<T> type)
      throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
      output.writeObject(value);
    }
    return type.cast(
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
  }
}
