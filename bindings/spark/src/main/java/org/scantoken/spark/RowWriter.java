package org.scantoken.spark;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.scantoken.Table;
import org.scantoken.TableConfig;
import org.scantoken.TableWriter;
import org.scantoken.WriterConfig;

/** Stages some columns of a task's rows. A task without rows touches no storage. */
final class RowWriter implements DataWriter<InternalRow> {
  private final Writers settings;
  private final WriterConfig config;
  private final RowBuffer buffer;
  private final KillWatch watch = new KillWatch();
  private TableWriter writer;

  RowWriter(Writers settings, WriterConfig config, int[] columns) {
    this.settings = settings;
    this.config = config;
    buffer = new RowBuffer(settings.schema(), columns);
  }

  @Override
  public void write(InternalRow row) {
    buffer.add(row);
    if (buffer.isFull()) {
      flush();
    }
  }

  private void flush() {
    if (writer == null) {
      try (Table table =
          settings
              .environment()
              .executorClient()
              .openTable(settings.uri(), new TableConfig().format("tablets"), watch.cancel())) {
        writer = table.newWriter(config, watch.cancel());
      }
    }
    buffer.drainTo(writer);
  }

  @Override
  public Writers.Staged commit() {
    if (!buffer.isEmpty()) {
      flush();
    }
    return new Writers.Staged(writer == null ? List.of() : List.of(writer.stage()));
  }

  /** Closing, which follows, discards what was not staged. */
  @Override
  public void abort() {}

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
    }
    buffer.close();
    watch.close();
  }
}
