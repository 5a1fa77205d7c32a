package org.scantoken;

import java.util.HashSet;
import java.util.List;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.CDataDictionaryProvider;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;

/**
 * The bridge to Arrow Java. It needs {@code arrow-c-data} and an Arrow allocator on the class path.
 */
public final class ArrowData {
  private ArrowData() {}

  /**
   * Reads a scanner's batches without copying them. Closing the reader closes the scanner; until
   * then the scanner still gives checkpoints and counters. Like any {@link ArrowReader} it is for
   * one thread at a time, so stop it from another by a {@link Cancel} or by closing the scanner.
   */
  public static ArrowReader reader(Scanner scanner, BufferAllocator allocator) {
    return reader(scanner, allocator, Long.MAX_VALUE);
  }

  /** The same, but it ends after {@code maxRows} rows, where a checkpoint then resumes. */
  public static ArrowReader reader(Scanner scanner, BufferAllocator allocator, long maxRows) {
    if (maxRows < 0) {
      throw new ScanTokenException.InvalidArgument("maxRows is negative: " + maxRows);
    }
    return new ScannerReader(scanner, allocator, maxRows);
  }

  /** Adds a batch to a writer. The batch is copied, and stays yours. */
  public static void write(TableWriter writer, VectorSchemaRoot batch, BufferAllocator allocator) {
    write(writer, batch, null, allocator);
  }

  /** The same, for a batch with dictionary-encoded columns. */
  public static void write(
      TableWriter writer,
      VectorSchemaRoot batch,
      DictionaryProvider dictionaries,
      BufferAllocator allocator) {
    try (Scope call = new Scope()) {
      long schema = call.schema();
      long array = call.array();
      Data.exportVectorSchemaRoot(
          allocator, batch, dictionaries, ArrowArray.wrap(array), ArrowSchema.wrap(schema));
      writer.write(schema, array);
    }
  }

  /** Copies a vector, for {@link Filter#in(String, Values)}. */
  public static Values values(FieldVector vector, BufferAllocator allocator) {
    try (Scope call = new Scope()) {
      long schema = call.schema();
      long array = call.array();
      Data.exportVector(allocator, vector, null, ArrowArray.wrap(array), ArrowSchema.wrap(schema));
      return new Values(unused -> schema, unused -> array);
    }
  }

  /** As Arrow's schema. A dictionary-encoded field has the type of its values, as in IPC. */
  public static Schema toArrow(RawSchema schema, BufferAllocator allocator) {
    try (Scope call = new Scope();
        CDataDictionaryProvider dictionaries = new CDataDictionaryProvider()) {
      Schema imported =
          Data.importSchema(allocator, ArrowSchema.wrap(schema.export(call)), dictionaries);
      List<Field> fields =
          imported.getFields().stream()
              .map(field -> DictionaryUtility.toMessageFormat(field, dictionaries, new HashSet<>()))
              .toList();
      return new Schema(fields, imported.getCustomMetadata());
    }
  }

  /** From Arrow's schema, which must have no dictionary-encoded field. */
  public static RawSchema fromArrow(Schema schema, BufferAllocator allocator) {
    return RawSchema.from(out -> Data.exportSchema(allocator, schema, null, ArrowSchema.wrap(out)));
  }
}
