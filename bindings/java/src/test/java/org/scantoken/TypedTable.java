package org.scantoken;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.junit.jupiter.api.BeforeEach;

/** A table with a column of each kind, written through Arrow Java. Every fifth row is null. */
abstract class TypedTable extends Fixture {
  static final int TYPED_ROWS = 200;
  private static final String SPEC =
      """
      {"columns": [{"name": "id", "type": "int64", "nullable": false},
                   {"name": "flag", "type": "bool"}, {"name": "ratio", "type": "double"},
                   {"name": "price", "type": "decimal(12,2)"}, {"name": "day", "type": "date"},
                   {"name": "time", "type": "timestamp"}, {"name": "bytes", "type": "binary"},
                   {"name": "a.\\"😀", "type": "string"}, {"name": "tags", "type": "list<string>"},
                   {"name": "inner", "type": "struct<n: int64>"}],
       "primary_key": ["id"]}""";
  static final String TEXT = "a.\"😀";

  /** What was written, row by row, as Arrow shows it. */
  final List<List<String>> written = new ArrayList<>();

  @BeforeEach
  void replaceTable() {
    table.close();
    table = client.createTable(folder.resolve("typed").toString(), SPEC);
    try (VectorSchemaRoot root =
            VectorSchemaRoot.create(ArrowData.toArrow(table.schema(), allocator), allocator);
        TableWriter writer = table.newWriter()) {
      root.allocateNew();
      for (int row = 0; row < TYPED_ROWS; row++) {
        ((BigIntVector) root.getVector("id")).setSafe(row, row);
        if (row % 5 != 4) {
          fill(root, row);
        }
      }
      root.setRowCount(TYPED_ROWS);
      ArrowData.write(writer, root, allocator);
      table.commit(List.of(writer.stage()));
      for (int row = 0; row < TYPED_ROWS; row++) {
        int at = row;
        written.add(
            root.getFieldVectors().stream().map(vector -> show(vector.getObject(at))).toList());
      }
    }
  }

  private static void fill(VectorSchemaRoot root, int row) {
    ((BitVector) root.getVector("flag")).setSafe(row, row % 2);
    ((Float8Vector) root.getVector("ratio")).setSafe(row, row == 0 ? Double.NaN : row / 4.0);
    ((DecimalVector) root.getVector("price")).setSafe(row, BigDecimal.valueOf(row * 25L, 2));
    ((DateDayVector) root.getVector("day")).setSafe(row, row - 10);
    ((TimeStampVector) root.getVector("time")).setSafe(row, (row - 10) * 500_000L);
    ((VarBinaryVector) root.getVector("bytes")).setSafe(row, new byte[] {0, (byte) row});
    ((VarCharVector) root.getVector(TEXT)).setSafe(row, Names.nameOf(row).getBytes(UTF_8));
    ListVector tags = (ListVector) root.getVector("tags");
    int first = tags.startNewValue(row);
    for (int i = 0; i < row % 3; i++) {
      ((VarCharVector) tags.getDataVector()).setSafe(first + i, ("t" + row).getBytes(UTF_8));
    }
    tags.endValue(row, row % 3);
    StructVector inner = (StructVector) root.getVector("inner");
    inner.setIndexDefined(row);
    inner.getChild("n", BigIntVector.class).setSafe(row, -row);
  }

  static String show(Object value) {
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }
}
