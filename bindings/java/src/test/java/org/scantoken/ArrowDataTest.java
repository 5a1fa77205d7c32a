package org.scantoken;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.TransferPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArrowDataTest extends TypedTable {
  private static List<List<String>> rows(ArrowReader reader) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    while (reader.loadNextBatch()) {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      for (int row = 0; row < root.getRowCount(); row++) {
        List<String> values = new ArrayList<>();
        for (FieldVector vector : root.getFieldVectors()) {
          values.add(show(valueAt(reader, vector, row)));
        }
        rows.add(values);
      }
    }
    return rows;
  }

  private static Object valueAt(ArrowReader reader, FieldVector vector, int row) {
    DictionaryEncoding encoding = vector.getField().getDictionary();
    if (encoding == null || vector.isNull(row)) {
      return vector.getObject(row);
    }
    return reader
        .lookup(encoding.getId())
        .getVector()
        .getObject((int) ((BaseIntVector) vector).getValueAsLong(row));
  }

  /** Batches of 7 rows begin inside bytes of bitmaps and in the middle of offsets. */
  @ParameterizedTest
  @EnumSource(StringLayout.class)
  void valuesSurviveSlicingInEveryLayout(StringLayout layout) throws IOException {
    Token token = plan(new ScanConfig().faultTolerant(true).batchRows(7).strings(layout)).get(0);
    try (ArrowReader reader = ArrowData.reader(client.open(token), allocator)) {
      assertEquals(written, rows(reader));
      assertTrue(reader.bytesRead() > 0);
    }
  }

  @Test
  void readerStopsWhereTheCheckpointResumes() throws IOException {
    Scanner scanner = client.open(token());
    try (ArrowReader first = ArrowData.reader(scanner, allocator, 33)) {
      assertEquals(written.subList(0, 33), rows(first));
      try (ArrowReader rest =
          ArrowData.reader(client.open(scanner.checkpoint().orElseThrow()), allocator)) {
        assertEquals(written.subList(33, TYPED_ROWS), rows(rest));
      }
    }
    assertThrows(IllegalStateException.class, scanner::next);
  }

  @Test
  void vectorsOutliveTheirReader() throws IOException {
    ArrowReader reader = ArrowData.reader(client.open(token()), allocator);
    assertTrue(reader.loadNextBatch());
    TransferPair kept = reader.getVectorSchemaRoot().getVector(TEXT).getTransferPair(allocator);
    kept.transfer();
    assertEquals(TYPED_ROWS - 10, rows(reader).size());
    reader.close();
    reader.close();
    assertThrows(IllegalStateException.class, reader::loadNextBatch);
    try (VarCharVector text = (VarCharVector) kept.getTo()) {
      assertEquals(Names.nameOf(3), text.getObject(3).toString());
    }
  }

  /** Batches of 3 rows have no nulls in their first, so the loader makes every bitmap. */
  @Test
  void eachVectorHasABitmapOfItsOwnWithNoBitToSpare() throws IOException {
    Token token =
        plan(new ScanConfig().faultTolerant(true).batchRows(3).columns("id", "day")).get(0);
    try (ArrowReader reader = ArrowData.reader(client.open(token), allocator)) {
      assertTrue(reader.loadNextBatch());
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      root.getVector("id").setNull(1);
      root.setRowCount(5);
      assertEquals("[0, null, 2, null, null]", root.getVector("id").toString());
      assertEquals("[-10, -9, -8, null, null]", root.getVector("day").toString());
    }
  }

  @Test
  void eachReaderHasItsOwnTokensColumns() throws IOException {
    for (String column : List.of("id", "id", "day", "id")) {
      Token token = plan(new ScanConfig().columns(column)).get(0);
      try (ArrowReader reader = ArrowData.reader(client.open(token), allocator)) {
        assertEquals(column, reader.getVectorSchemaRoot().getVector(0).getName());
      }
    }
  }

  @Test
  void cancelledReaderNeverLooksFinished() throws IOException {
    Cancel cancel = new Cancel();
    try (ArrowReader reader = ArrowData.reader(client.open(token(), cancel), allocator)) {
      assertTrue(reader.loadNextBatch());
      cancel.cancel();
      assertThrows(ScanTokenException.Cancelled.class, reader::loadNextBatch);
      assertThrows(ScanTokenException.Cancelled.class, reader::loadNextBatch);
    }
  }

  /** The client's cap is soon reached if refused batches stay alive. */
  @Test
  void allocatorLimitLeaksNoBatchAndSkipsNoRow() throws IOException {
    Token token = plan(new ScanConfig().faultTolerant(true)).get(0);
    try (Client capped = new Client(new ClientConfig().memoryLimit(2 << 20));
        BufferAllocator small = allocator.newChildAllocator("small", 0, 8192)) {
      for (int i = 0; i < 300; i++) {
        Scanner scanner = capped.open(token);
        try (ArrowReader reader = ArrowData.reader(scanner, small)) {
          assertThrows(OutOfMemoryException.class, reader::loadNextBatch);
          assertFails(IllegalStateException.class, "open the token again", reader::loadNextBatch);
          assertFails(IllegalStateException.class, "open the token again", scanner::checkpoint);
        }
        assertEquals(0, small.getAllocatedMemory());
      }
    }
  }

  @Test
  void exportedStreamOutlivesItsScanner() throws IOException {
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      try (Scanner scanner = client.open(token())) {
        scanner.exportArrowStream(stream.memoryAddress());
      }
      try (ArrowReader reader = Data.importArrayStream(allocator, stream)) {
        assertEquals(written, rows(reader));
      }
    }
  }

  @Test
  void schemaSurvivesARoundTripWithItsMetadata() {
    Schema schema =
        new Schema(
            ArrowData.toArrow(table.schema(), allocator).getFields(),
            Map.of("k", "v", "empty", ""));
    RawSchema raw = ArrowData.fromArrow(schema, allocator);
    assertEquals(schema.getCustomMetadata(), raw.metadata());
    assertEquals(table.schema().children(), raw.children());
    assertEquals(schema, ArrowData.toArrow(raw, allocator));
  }

  @Test
  void failedWriteGivesTheBuffersBack() throws IOException {
    TableWriter closed = table.newWriter();
    closed.close();
    try (ArrowReader reader = ArrowData.reader(client.open(token()), allocator);
        Table other = client.openTable(folder.resolve("names 😀").toString());
        TableWriter mismatched = other.newWriter()) {
      assertTrue(reader.loadNextBatch());
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      assertThrows(IllegalStateException.class, () -> ArrowData.write(closed, root, allocator));
      assertFails(
          ScanTokenException.class, "flag", () -> ArrowData.write(mismatched, root, allocator));
    }
    assertEquals(0, allocator.getAllocatedMemory());
  }
}
