package org.scantoken;

import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** A scanner as an {@link ArrowReader}. */
final class ScannerReader extends ArrowReader {
  private final Scanner scanner;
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
    clear(root);
    RawBatch batch = rowsLeft == 0 ? null : scanner.next(rowsLeft);
    if (batch == null) {
      return false;
    }
    try (BatchLoader loader = new BatchLoader(batch, allocator, this)) {
      loader.load(root);
    } catch (RuntimeException e) {
      scanner.loseBatch(e);
      clear(root);
      throw e;
    }
    rowsLeft -= root.getRowCount();
    return true;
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
    return ArrowData.toArrow(scanner.schema(), allocator);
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
