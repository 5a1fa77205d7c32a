package org.scantoken.spark;

import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.scantoken.WriterConfig;

/** Takes changes that are grouped by key, and stages the last of each as an upsert or a delete. */
final class ChangeWriter implements DataWriter<InternalRow> {
  static final UTF8String INSERT = UTF8String.fromString("insert");
  private static final Set<UTF8String> PUTS = Set.of(INSERT, UTF8String.fromString("update_after"));
  private static final Set<UTF8String> REMOVALS =
      Set.of(UTF8String.fromString("delete"), UTF8String.fromString("update_before"));

  private final StructField[] fields;
  private final int[] key;
  private final int change;
  private final int version;
  private final RowWriter upserts;
  private final RowWriter deletes;

  /** The latest change so far of the current key. */
  private InternalRow latest;

  ChangeWriter(Writers settings) {
    fields = settings.schema().fields();
    key = settings.changeKey().stream().mapToInt(Integer::intValue).toArray();
    change = settings.schema().fieldIndex(Types.CHANGE);
    version = settings.schema().fieldIndex(Types.VERSION);
    int[] columns =
        IntStream.range(0, fields.length).filter(i -> i != change && i != version).toArray();
    upserts = new RowWriter(settings, settings.config().mode(WriterConfig.Mode.UPSERT), columns);
    deletes = new RowWriter(settings, settings.config().mode(WriterConfig.Mode.DELETE), key);
  }

  @Override
  public void write(InternalRow row) {
    boolean puts = puts(row);
    if (latest != null && !hasLatestKey(row)) {
      flush();
    }
    // Within a version, the new image follows the old one.
    if (latest == null
        || row.getLong(version) > latest.getLong(version)
        || (row.getLong(version) == latest.getLong(version) && puts)) {
      latest = row.copy();
    }
  }

  private boolean puts(InternalRow row) {
    if (row.isNullAt(change) || row.isNullAt(version)) {
      throw new IllegalArgumentException("_change and _version cannot be null");
    }
    UTF8String label = row.getUTF8String(change);
    boolean puts = PUTS.contains(label);
    if (!puts && !REMOVALS.contains(label)) {
      throw new IllegalArgumentException(
          "_change is '" + label + "', not insert, update_before, update_after or delete");
    }
    return puts;
  }

  private boolean hasLatestKey(InternalRow row) {
    for (int column : key) {
      DataType type = fields[column].dataType();
      if (!Objects.deepEquals(row.get(column, type), latest.get(column, type))) {
        return false;
      }
    }
    return true;
  }

  private void flush() {
    (puts(latest) ? upserts : deletes).write(latest);
    latest = null;
  }

  @Override
  public WriterCommitMessage commit() {
    if (latest != null) {
      flush();
    }
    return new Writers.Staged(
        Stream.of(upserts, deletes).flatMap(writer -> writer.commit().stages().stream()).toList());
  }

  /** Closing, which follows, discards what was not staged. */
  @Override
  public void abort() {}

  @Override
  public void close() {
    upserts.close();
    deletes.close();
  }
}
