package org.scantoken.spark;

import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.scantoken.RawArray;

/** Appends Spark's values to one Arrow array, of the type that {@link Types#toArrow} gives. */
final class ColumnBuilder {
  private enum Layout {
    NULL(0),
    BOOLEAN(0),
    BYTE(1),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8),
    DECIMAL(16),
    TEXT(0),
    BINARY(0),
    LIST(0),
    MAP(0),
    STRUCT(0);

    final int width;

    Layout(int width) {
      this.width = width;
    }
  }

  private final DataType type;
  private final Layout layout;
  private final List<ColumnBuilder> children;
  private final Buffers.Buffer validity;

  /** The values, or the offsets of text, lists and maps. */
  private final Buffers.Buffer values;

  private final Buffers.Buffer bytes;
  private int length;
  private int nulls;

  ColumnBuilder(DataType type, Buffers buffers) {
    this.type = type;
    layout = layoutOf(Types.toArrow("", type, "").format());
    children = childTypes(type).map(child -> new ColumnBuilder(child, buffers)).toList();
    validity = buffers.add();
    values = buffers.add();
    bytes = buffers.add();
    beginOffsets();
  }

  private static Layout layoutOf(String format) {
    return switch (format) {
      case "n" -> Layout.NULL;
      case "b" -> Layout.BOOLEAN;
      case "c" -> Layout.BYTE;
      case "s" -> Layout.SHORT;
      case "i", "tdD" -> Layout.INT;
      case "f" -> Layout.FLOAT;
      case "g" -> Layout.DOUBLE;
      case "u" -> Layout.TEXT;
      case "z" -> Layout.BINARY;
      case "+l" -> Layout.LIST;
      case "+m" -> Layout.MAP;
      case "+s" -> Layout.STRUCT;
      default -> format.startsWith("d:") ? Layout.DECIMAL : Layout.LONG;
    };
  }

  private static Stream<DataType> childTypes(DataType type) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).map(StructField::dataType);
    } else if (type instanceof MapType map) {
      return Stream.of(map.keyType(), map.valueType());
    }
    return type instanceof ArrayType array ? Stream.of(array.elementType()) : Stream.empty();
  }

  /** Begins another array, once the buffers have been cleared. */
  void restart() {
    length = 0;
    nulls = 0;
    children.forEach(ColumnBuilder::restart);
    beginOffsets();
  }

  private void beginOffsets() {
    if (layout == Layout.TEXT
        || layout == Layout.BINARY
        || layout == Layout.LIST
        || layout == Layout.MAP) {
      addOffset();
    }
  }

  private void addOffset() {
    values.addInt(children.isEmpty() ? Math.toIntExact(bytes.size()) : children.get(0).length);
  }

  void add(SpecializedGetters row, int at) {
    if (layout == Layout.NULL || row.isNullAt(at)) {
      addNull();
      return;
    }
    switch (layout) {
      case BOOLEAN -> values.addBit(length, row.getBoolean(at));
      case BYTE -> Platform.putByte(null, values.extend(layout.width), row.getByte(at));
      case SHORT -> Platform.putShort(null, values.extend(layout.width), row.getShort(at));
      case INT -> values.addInt(row.getInt(at));
      case FLOAT -> values.addInt(Float.floatToRawIntBits(row.getFloat(at)));
      case DOUBLE -> values.addLong(Double.doubleToRawLongBits(row.getDouble(at)));
      case DECIMAL -> addDecimal(row, at, (DecimalType) type);
      case TEXT -> addBytes(row.getUTF8String(at));
      case BINARY -> addBytes(UTF8String.fromBytes(row.getBinary(at)));
      case LIST -> addItems(row.getArray(at));
      case MAP -> addItems(row.getMap(at).keyArray(), row.getMap(at).valueArray());
      case STRUCT -> addFields(row.getStruct(at, children.size()));
      default -> values.addLong(row.getLong(at));
    }
    validity.addBit(length++, true);
  }

  private void addNull() {
    switch (layout) {
      case BOOLEAN -> values.addBit(length, false);
      case TEXT, BINARY, LIST, MAP -> addOffset();
      case STRUCT -> children.forEach(ColumnBuilder::addNull);
      default -> Platform.setMemory(values.extend(layout.width), (byte) 0, layout.width);
    }
    validity.addBit(length++, false);
    nulls++;
  }

  private void addDecimal(SpecializedGetters row, int at, DecimalType decimal) {
    Decimal value = row.getDecimal(at, decimal.precision(), decimal.scale());
    if (decimal.precision() <= Decimal.MAX_LONG_DIGITS() && value.scale() == decimal.scale()) {
      long unscaled = value.toUnscaledLong();
      values.addLong(unscaled);
      values.addLong(unscaled >> 63);
    } else {
      BigInteger unscaled =
          value
              .toJavaBigDecimal()
              .setScale(decimal.scale(), RoundingMode.UNNECESSARY)
              .unscaledValue();
      values.addLong(unscaled.longValue());
      values.addLong(unscaled.shiftRight(Long.SIZE).longValue());
    }
  }

  private void addBytes(UTF8String text) {
    text.writeToMemory(null, bytes.extend(text.numBytes()));
    addOffset();
  }

  private void addItems(ArrayData... arrays) {
    for (int child = 0; child < arrays.length; child++) {
      for (int i = 0; i < arrays[child].numElements(); i++) {
        children.get(child).add(arrays[child], i);
      }
    }
    addOffset();
  }

  private void addFields(InternalRow struct) {
    for (int i = 0; i < children.size(); i++) {
      children.get(i).add(struct, i);
    }
  }

  /** The array so far, which is valid until the next change. */
  RawArray view() {
    List<RawArray> parts = children.stream().map(ColumnBuilder::view).toList();
    long[] addresses =
        switch (layout) {
          case NULL -> new long[0];
          case STRUCT -> new long[] {validity.address()};
          case TEXT, BINARY -> new long[] {validity.address(), values.address(), bytes.address()};
          default -> new long[] {validity.address(), values.address()};
        };
    return RawArray.ofAddresses(
        length,
        nulls,
        addresses,
        layout == Layout.MAP ? List.of(RawArray.ofColumns(parts.get(0).length(), parts)) : parts);
  }
}
