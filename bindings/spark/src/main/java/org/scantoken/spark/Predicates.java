package org.scantoken.spark;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.scantoken.Filter;
import org.scantoken.RawSchema;
import org.scantoken.ScanTokenException;
import org.scantoken.Table;

/** Turns Spark's predicates into filters, but only where both pass exactly the same rows. */
final class Predicates {
  private static final Map<String, BiFunction<String, Object, Filter>> COMPARISONS =
      Map.of(
          "=",
          Filter::equal,
          "<>",
          Filter::notEqual,
          "<=>",
          Filter::nullSafeEqual,
          "<",
          Filter::less,
          "<=",
          Filter::lessEqual,
          ">",
          Filter::greater,
          ">=",
          Filter::greaterEqual);
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=");

  private final Table table;
  private final StructType visible;
  private final RawSchema stored;

  Predicates(Table table, StructType visible) {
    this.table = table;
    this.visible = visible;
    this.stored = table.schema();
  }

  /** The filter, or nothing if the predicate must stay with Spark. */
  Optional<Filter> translate(Predicate predicate) {
    return Optional.ofNullable(convert(predicate)).filter(this::isAccepted);
  }

  /** Whether a column's values can be compared with constants. */
  boolean isComparable(String column) {
    Target target = find(new String[] {column});
    return target != null && target.isComparable();
  }

  private boolean isAccepted(Filter filter) {
    try {
      // One level deeper, as it is once it has joined the other filters.
      table.checkFilter(Filter.not(filter));
      return true;
    } catch (ScanTokenException.InvalidArgument
        | ScanTokenException.Unsupported
        | ScanTokenException.LimitExceeded refused) {
      return false;
    }
  }

  /** Null if any part has no exact form: dropping a part would be wrong under a negation. */
  private Filter convert(Expression expression) {
    if (!(expression instanceof Predicate predicate)) {
      return null;
    }
    Expression[] children = predicate.children();
    String name = predicate.name();
    return switch (name) {
      case "ALWAYS_TRUE" -> Filter.allOf(List.of());
      case "ALWAYS_FALSE" -> Filter.anyOf(List.of());
      case "AND" -> combine(children, Filter::allOf);
      case "OR" -> combine(children, Filter::anyOf);
      case "NOT" -> combine(children, operands -> Filter.not(operands.get(0)));
      default ->
          COMPARISONS.containsKey(name) && children[1] instanceof NamedReference
              ? test(MIRRORED.getOrDefault(name, name), children[1], children[0])
              : test(name, children);
    };
  }

  private Filter combine(Expression[] children, Function<List<Filter>, Filter> join) {
    List<Filter> operands = Arrays.stream(children).map(this::convert).toList();
    return operands.stream().anyMatch(Objects::isNull) ? null : join.apply(operands);
  }

  private Filter test(String name, Expression... children) {
    Target target =
        children.length > 0 && children[0] instanceof NamedReference reference
            ? find(reference.fieldNames())
            : null;
    if (target == null) {
      return null;
    }
    List<Object> values = new ArrayList<>();
    for (int i = 1; i < children.length; i++) {
      if (!(children[i] instanceof Literal<?> literal) || !target.comparesWith(literal)) {
        return null;
      }
      values.add(constant(literal));
    }
    String column = target.name();
    if (COMPARISONS.containsKey(name)) {
      return COMPARISONS.get(name).apply(column, values.get(0));
    }
    return switch (name) {
      case "IS_NULL" -> Filter.isNull(column);
      case "IS_NOT_NULL" -> Filter.isNotNull(column);
      case "IN" -> Filter.in(column, values);
      case "STARTS_WITH" -> like(target, "", values.get(0), "%");
      case "ENDS_WITH" -> like(target, "%", values.get(0), "");
      case "CONTAINS" -> like(target, "%", values.get(0), "%");
      default -> null;
    };
  }

  private static Filter like(Target target, String before, Object value, String after) {
    return target.type() instanceof StringType && value instanceof String text
        ? Filter.like(target.name(), before + text.replaceAll("[\\\\%_]", "\\\\$0") + after)
        : null;
  }

  /** From Spark's internal form, which no calendar or time zone has touched. */
  private static Object constant(Literal<?> literal) {
    Object value = literal.value();
    DataType type = literal.dataType();
    if (value instanceof UTF8String text) {
      return text.toString();
    } else if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal();
    } else if (value instanceof Integer days && type instanceof DateType) {
      return LocalDate.ofEpochDay(days);
    } else if (value instanceof Long micros
        && (type instanceof TimestampType || type instanceof TimestampNTZType)) {
      return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    } else if (value instanceof Long micros && type instanceof DayTimeIntervalType) {
      return micros + "us";
    }
    return value;
  }

  private Target find(String[] path) {
    DataType type = visible;
    RawSchema node = stored;
    for (String name : path) {
      List<RawSchema> matches =
          node.children().stream().filter(child -> child.name().equals(name)).toList();
      if (matches.size() != 1
          || !(type instanceof StructType struct)
          || struct.getFieldIndex(name).isEmpty()) {
        return null;
      }
      type = struct.apply(name).dataType();
      node = matches.get(0);
    }
    return new Target(Filter.quote(path), type, node.format());
  }

  /** A column or field, with the type that Spark sees and the Arrow format that filters see. */
  private record Target(String name, DataType type, String format) {
    /** Spark sees nanoseconds rounded, and a constant would be rounded to a float16. */
    boolean isComparable() {
      return Stream.of("+", "n", "e", "tsn", "tDn").noneMatch(format::startsWith);
    }

    /** Equal string types have the same collation, and ours is always UTF8_BINARY. */
    boolean comparesWith(Literal<?> literal) {
      DataType other = literal.dataType();
      return isComparable()
          && (type.equals(other) || (type instanceof DecimalType && other instanceof DecimalType))
          && !(literal.value() instanceof UTF8String text && !text.isValid());
    }
  }
}
