package org.scantoken.spark;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.scantoken.RawArray;
import org.scantoken.RawSchema;

/**
 * A column read in place from the library's Arrow buffers. It is one class for all types, so that
 * the calls in Spark's generated code have one target and are inlined.
 */
final class NativeVector extends ColumnVector {
  private final NativeVector[] children;
  private final boolean allNull;
  private final int decimalWidth;
  private int nullCount;
  private long validity;

  /** The values, or the offsets of text, lists and maps. */
  private long values;

  private long bytes;

  private NativeVector(DataType type, RawSchema schema) {
    super(type);
    allNull = type instanceof NullType;
    decimalWidth = type instanceof DecimalType ? Types.decimalWidth(schema.format()) : 0;
    if (type instanceof StructType struct) {
      children = fieldsOf(struct, schema);
    } else if (type instanceof ArrayType array) {
      children =
          new NativeVector[] {new NativeVector(array.elementType(), schema.children().get(0))};
    } else if (type instanceof MapType map) {
      StructType entry = new StructType().add("key", map.keyType()).add("value", map.valueType());
      children = new NativeVector[] {new NativeVector(entry, schema.children().get(0))};
    } else {
      children = new NativeVector[0];
    }
  }

  static NativeVector[] fieldsOf(StructType type, RawSchema schema) {
    NativeVector[] fields = new NativeVector[type.length()];
    Arrays.setAll(
        fields, i -> new NativeVector(type.fields()[i].dataType(), schema.children().get(i)));
    return fields;
  }

  /** Moves the vectors to the arrays of another batch. */
  static void point(NativeVector[] vectors, List<RawArray> arrays) {
    for (int i = 0; i < vectors.length; i++) {
      NativeVector vector = vectors[i];
      RawArray array = arrays.get(i);
      vector.nullCount = (int) array.nullCount();
      vector.validity = array.nullCount() == 0 ? 0 : address(array, 0);
      vector.values = address(array, 1);
      vector.bytes = address(array, 2);
      point(vector.children, array.children());
    }
  }

  private static long address(RawArray array, int buffer) {
    return buffer < array.bufferCount() ? array.bufferAddress(buffer) : 0;
  }

  private static boolean bit(long bitmap, int row) {
    return (Platform.getByte(null, bitmap + (row >>> 3)) & (1 << (row & 7))) != 0;
  }

  /** The reader frees the buffers. */
  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return nullCount != 0;
  }

  @Override
  public int numNulls() {
    return nullCount;
  }

  @Override
  public boolean isNullAt(int row) {
    return validity == 0 ? allNull : !bit(validity, row);
  }

  @Override
  public boolean getBoolean(int row) {
    return bit(values, row);
  }

  @Override
  public byte getByte(int row) {
    return Platform.getByte(null, values + row);
  }

  @Override
  public short getShort(int row) {
    return Platform.getShort(null, values + 2L * row);
  }

  @Override
  public int getInt(int row) {
    return Platform.getInt(null, values + 4L * row);
  }

  @Override
  public long getLong(int row) {
    return Platform.getLong(null, values + 8L * row);
  }

  @Override
  public float getFloat(int row) {
    return Platform.getFloat(null, values + 4L * row);
  }

  @Override
  public double getDouble(int row) {
    return Platform.getDouble(null, values + 8L * row);
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    long at = values + (long) decimalWidth * row;
    if (precision > Decimal.MAX_LONG_DIGITS()) {
      return Decimal.apply(wideDecimal(at, scale), precision, scale);
    }
    return Decimal.createUnsafe(
        decimalWidth == Integer.BYTES ? getInt(row) : Platform.getLong(null, at), precision, scale);
  }

  private static BigDecimal wideDecimal(long at, int scale) {
    long low = Platform.getLong(null, at);
    long high = Platform.getLong(null, at + Long.BYTES);
    return high == low >> 63
        ? BigDecimal.valueOf(low, scale)
        : new BigDecimal(
            new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array()), scale);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : UTF8String.fromAddress(null, bytes + getInt(row), length(row));
  }

  @Override
  public byte[] getBinary(int row) {
    return isNullAt(row) ? null : getUTF8String(row).getBytes();
  }

  @Override
  public ColumnarArray getArray(int row) {
    return isNullAt(row) ? null : new ColumnarArray(children[0], getInt(row), length(row));
  }

  @Override
  public ColumnarMap getMap(int row) {
    NativeVector[] entry = children[0].children;
    return isNullAt(row) ? null : new ColumnarMap(entry[0], entry[1], getInt(row), length(row));
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }

  private int length(int row) {
    return getInt(row + 1) - getInt(row);
  }
}
