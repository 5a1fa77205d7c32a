package org.scantoken.spark;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.scantoken.RawArray;
import org.scantoken.RawSchema;
import org.scantoken.TableWriter;

/** Gathers some columns of Spark's rows into an Arrow batch. */
final class RowBuffer implements AutoCloseable {
  private static final int MOST_ROWS = 8192;
  private static final long MOST_BYTES = 16L << 20;

  private final int[] positions;
  private final RawSchema schema;
  private final ColumnBuilder[] columns;
  private final Buffers buffers = new Buffers();
  private int rows;

  RowBuffer(StructType type, int[] positions) {
    this.positions = positions;
    schema = arrowSchema(type, positions);
    columns = new ColumnBuilder[positions.length];
    Arrays.setAll(columns, i -> new ColumnBuilder(type.fields()[positions[i]].dataType(), buffers));
  }

  static RawSchema arrowSchema(StructType type, int[] positions) {
    return RawSchema.ofColumns(
        Arrays.stream(positions)
            .mapToObj(i -> type.fields()[i])
            .map(field -> Types.toArrow(field.name(), field.dataType(), field.name()))
            .toList());
  }

  void add(InternalRow row) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].add(row, positions[i]);
    }
    rows++;
  }

  boolean isEmpty() {
    return rows == 0;
  }

  boolean isFull() {
    return rows >= MOST_ROWS || buffers.used() >= MOST_BYTES;
  }

  void drainTo(TableWriter writer) {
    writer.write(
        schema, RawArray.ofColumns(rows, Arrays.stream(columns).map(ColumnBuilder::view).toList()));
    buffers.clear();
    Arrays.stream(columns).forEach(ColumnBuilder::restart);
    rows = 0;
  }

  @Override
  public void close() {
    buffers.close();
  }
}
