package org.scantoken.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.scantoken.Filter;
import org.scantoken.RawSchema;

/** Maps the library's portable types to Spark's, and Spark's to those of a table's spec. */
final class Types {
  static final String CHANGE = "_change";
  static final String VERSION = "_version";

  /** A type without parameters, with its Arrow format and its name in a spec. */
  private record Simple(DataType type, String format, String name) {}

  private static final List<Simple> SIMPLE =
      List.of(
          new Simple(DataTypes.BooleanType, "b", "bool"),
          new Simple(DataTypes.ByteType, "c", "int8"),
          new Simple(DataTypes.ShortType, "s", "int16"),
          new Simple(DataTypes.IntegerType, "i", "int32"),
          new Simple(DataTypes.LongType, "l", "int64"),
          new Simple(DataTypes.FloatType, "f", "float"),
          new Simple(DataTypes.DoubleType, "g", "double"),
          new Simple(DataTypes.StringType, "u", "string"),
          new Simple(DataTypes.BinaryType, "z", "binary"),
          new Simple(DataTypes.DateType, "tdD", "date"),
          new Simple(DataTypes.TimestampType, "tsu:UTC", "timestamp"),
          new Simple(DataTypes.TimestampNTZType, "tsu:", "timestamp_ntz"),
          new Simple(DataTypes.createDayTimeIntervalType(), "tDu", "duration"),
          new Simple(DataTypes.NullType, "n", "null"));

  private Types() {}

  static NamedReference reference(String column) {
    return Expressions.column("`" + column.replace("`", "``") + "`");
  }

  static StructType toSpark(RawSchema schema) {
    return struct(schema, "");
  }

  private static StructType struct(RawSchema node, String prefix) {
    return new StructType(
        node.children().stream()
            .map(
                field ->
                    DataTypes.createStructField(
                        field.name(), toSpark(field, prefix + field.name()), field.nullable()))
            .toArray(StructField[]::new));
  }

  private static DataType toSpark(RawSchema node, String column) {
    String format = node.format();
    if (format.equals("+s")) {
      return struct(node, column + ".");
    } else if (format.equals("+l")) {
      RawSchema item = node.children().get(0);
      return DataTypes.createArrayType(toSpark(item, column), item.nullable());
    } else if (format.equals("+m")) {
      List<RawSchema> entry = node.children().get(0).children();
      return DataTypes.createMapType(
          toSpark(entry.get(0), column), toSpark(entry.get(1), column), entry.get(1).nullable());
    } else if (format.startsWith("d:")) {
      return decimal(format, column);
    } else if (format.startsWith("tsu:") && !format.equals("tsu:")) {
      return DataTypes.TimestampType;
    }
    return SIMPLE.stream()
        .filter(simple -> simple.format().equals(format))
        .findFirst()
        .orElseThrow(
            () ->
                unreadable(
                    column,
                    format.startsWith("tt") ? "a time of day" : "Arrow's type '" + format + "'"))
        .type();
  }

  private static DataType decimal(String format, String column) {
    int[] parameters = decimalParameters(format);
    int precision = parameters[0];
    int scale = parameters[1];
    if (precision > DecimalType.MAX_PRECISION() || scale < 0 || scale > precision) {
      throw unreadable(column, "decimal(" + precision + "," + scale + ")");
    }
    return DataTypes.createDecimalType(precision, scale);
  }

  /** The bytes that each value of a decimal format takes. */
  static int decimalWidth(String format) {
    int[] parameters = decimalParameters(format);
    return parameters.length > 2 ? parameters[2] / Byte.SIZE : 16;
  }

  private static int[] decimalParameters(String format) {
    return Options.items(format.substring(2)).stream().mapToInt(Integer::parseInt).toArray();
  }

  private static IllegalArgumentException unreadable(String column, String type) {
    return new IllegalArgumentException(
        "column '"
            + column
            + "' holds "
            + type
            + ", which Spark cannot; name the other columns in the option 'columns'");
  }

  /** The schema in which rows are handed to the library, which checks for nulls itself. */
  static RawSchema toArrow(String name, DataType type, String column) {
    if (type instanceof StructType struct) {
      return RawSchema.of(
          name,
          "+s",
          true,
          Arrays.stream(struct.fields())
              .map(field -> toArrow(field.name(), field.dataType(), column + "." + field.name()))
              .toArray(RawSchema[]::new));
    } else if (type instanceof ArrayType array) {
      return RawSchema.of(name, "+l", true, toArrow("item", array.elementType(), column));
    } else if (type instanceof MapType map) {
      RawSchema key = toArrow("key", map.keyType(), column);
      RawSchema required = new RawSchema("key", key.format(), 0, key.children(), null, Map.of());
      return RawSchema.of(
          name,
          "+m",
          true,
          RawSchema.of(
              "entries", "+s", false, required, toArrow("value", map.valueType(), column)));
    } else if (type instanceof DecimalType decimal) {
      return RawSchema.of(name, "d:" + decimal.precision() + "," + decimal.scale(), true);
    }
    return RawSchema.of(
        name, type instanceof StringType ? "u" : simple(type, column).format(), true);
  }

  /** As a table's spec names it. */
  static String toSpec(DataType type, String column) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields())
          .map(
              field ->
                  Filter.quote(field.name())
                      + ":"
                      + toSpec(field.dataType(), column + "." + field.name()))
          .collect(Collectors.joining(",", "struct<", ">"));
    } else if (type instanceof ArrayType array) {
      return "list<" + toSpec(array.elementType(), column) + ">";
    } else if (type instanceof MapType map) {
      return "map<" + toSpec(map.keyType(), column) + "," + toSpec(map.valueType(), column) + ">";
    } else if (type instanceof DecimalType decimal) {
      return "decimal(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    return simple(type, column).name();
  }

  private static Simple simple(DataType type, String column) {
    return SIMPLE.stream()
        .filter(simple -> simple.type().equals(type))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "column '"
                        + column
                        + "' is "
                        + type.sql()
                        + ", which a table cannot store; use another type"));
  }
}
