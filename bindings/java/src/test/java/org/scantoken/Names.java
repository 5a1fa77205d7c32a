package org.scantoken;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;

/** A table of ids and names, made and counted without Arrow Java or JUnit. */
final class Names {
  static final String SPEC =
      """
      {"columns": [{"name": "id", "type": "int64", "nullable": false},
                   {"name": "name", "type": "string"}],
       "primary_key": ["id"], "hash": [{"columns": ["id"], "buckets": 2}]}""";
  static final RawSchema SCHEMA =
      RawSchema.ofColumns(List.of(RawSchema.of("id", "l", false), RawSchema.of("name", "u", true)));

  private Names() {}

  static String nameOf(long id) {
    return "a name with \uFFFF, \0 and 😀 " + id;
  }

  /** With the ids from 0 up to {@code rows}. */
  static Table create(Client client, Path folder, int rows) {
    Table table = client.createTable(folder.toString(), SPEC);
    table.commit(List.of(stage(table, new WriterConfig(), 0, rows)));
    return table;
  }

  static Stage stage(Table table, WriterConfig config, long from, long to) {
    try (TableWriter writer = table.newWriter(config)) {
      writer.write(SCHEMA, batch(from, to));
      return writer.stage();
    }
  }

  static RawArray batch(long from, long to) {
    int rows = (int) (to - from);
    ByteBuffer ids = direct(rows * 8);
    ByteBuffer offsets = direct((rows + 1) * 4).putInt(0);
    ByteBuffer text = direct(rows * 64);
    for (long id = from; id < to; id++) {
      ids.putLong(id);
      offsets.putInt(text.put(nameOf(id).getBytes(UTF_8)).position());
    }
    return RawArray.ofColumns(
        rows,
        List.of(
            RawArray.ofBuffers(rows, 0, new ByteBuffer[] {null, ids.flip()}, List.of()),
            RawArray.ofBuffers(
                rows, 0, new ByteBuffer[] {null, offsets.flip(), text.flip()}, List.of())));
  }

  static ByteBuffer direct(int size) {
    return ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
  }

  static List<Token> plan(Table table, ScanConfig config) {
    try (Scan scan = table.scan(config)) {
      return scan.tokens();
    }
  }

  static long count(Client client, Token token) {
    long rows = 0;
    try (Scanner scanner = client.open(token)) {
      for (RawBatch batch = scanner.next(); batch != null; batch = scanner.next()) {
        rows += batch.rowCount();
        batch.close();
      }
    }
    return rows;
  }
}
