package org.scantoken;

import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** A scanner as an {@link ArrowReader}. */
final class ScannerReader extends ArrowReader {
  private record Conversion(RawSchema raw, Schema arrow) {}

  /** A scan's tokens have one schema, and Arrow takes long to import one. */
  private static volatile Conversion lastConversion;

  private final Scanner scanner;
  private ColumnLoader[] columns;
  private long rowsLeft;
  private boolean closed;

  ScannerReader(Scanner scanner, BufferAllocator allocator, long maxRows) {
    super(allocator);
    this.scanner = scanner;
    this.rowsLeft = maxRows;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    if (closed) {
      throw new IllegalStateException("the reader is closed");
    }
    VectorSchemaRoot root = getVectorSchemaRoot();
    if (columns == null) {
      columns = ColumnLoader.of(root.getFieldVectors(), this);
    }
    clear(root);
    if (rowsLeft == 0) {
      return false;
    }
    try (Loan batch = new Loan()) {
      scanner.fill(batch.array(), rowsLeft);
      if (ArrayStruct.isEmpty(batch.array())) {
        return false;
      }
      try {
        load(batch, root);
      } catch (RuntimeException | Error e) {
        scanner.loseBatch(e);
        clear(root);
        throw e;
      }
    }
    rowsLeft -= root.getRowCount();
    return true;
  }

  private void load(Loan batch, VectorSchemaRoot root) {
    long array = batch.array();
    for (int i = 0; i < columns.length; i++) {
      columns[i].measure(ArrayStruct.child(array, i), batch);
    }
    batch.begin(allocator);
    for (int i = 0; i < columns.length; i++) {
      columns[i].load(ArrayStruct.child(array, i), batch);
    }
    root.setRowCount(Math.toIntExact(ArrayStruct.length(array)));
  }

  // Before the next batch is decoded, so that only one counts against the limits on memory.
  private void clear(VectorSchemaRoot root) {
    root.clear();
    dictionaries.values().forEach(dictionary -> dictionary.getVector().clear());
  }

  @Override
  public long bytesRead() {
    return scanner.counters().get("bytes_read");
  }

  @Override
  protected Schema readSchema() {
    RawSchema raw = scanner.schema();
    Conversion last = lastConversion;
    if (last == null || !last.raw().equals(raw)) {
      last = new Conversion(raw, ArrowData.toArrow(raw, allocator));
      lastConversion = last;
    }
    return last.arrow();
  }

  @Override
  public void close(boolean closeReadSource) throws IOException {
    closed = true;
    super.close(closeReadSource);
  }

  @Override
  protected void closeReadSource() {
    scanner.close();
  }
}
