package org.scantoken;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Objects;

/**
 * A constant in a filter. Its name and components are part of a filter's serialized form.
 *
 * @param value null, or a Boolean, Long, Double, BigDecimal, String, byte[], LocalDate or Instant
 */
record Literal(Serializable value) implements Serializable {
  private static final long serialVersionUID = 1;

  static Literal of(Object value) {
    return new Literal(plain(value));
  }

  private static Serializable plain(Object value) {
    if (value == null
        || value instanceof Boolean
        || value instanceof BigDecimal
        || value instanceof Instant) {
      return (Serializable) value;
    } else if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    } else if (value instanceof BigInteger number) {
      return new BigDecimal(number);
    } else if (value instanceof CharSequence || value instanceof LocalTime) {
      return Utf8.checked(value.toString());
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (value instanceof LocalDate date) {
      if ((int) date.toEpochDay() != date.toEpochDay()) {
        throw new ScanTokenException.InvalidArgument("the date " + date + " is out of range");
      }
      return date;
    } else if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof ZonedDateTime time) {
      return time.toInstant();
    }
    throw refusal(value);
  }

  private static RuntimeException refusal(Object value) {
    return new ScanTokenException.InvalidArgument(
        "a filter cannot hold a "
            + value.getClass().getName()
            + "; give a number, Boolean, String, byte[] or java.time value");
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Literal literal && Objects.deepEquals(value, literal.value);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(new Object[] {value});
  }

  /** Appends it to a native list of values. */
  void addTo(long values) {
    try (Scope call = new Scope()) {
      if (value == null) {
        Native.valuesAddNull(values);
      } else if (value instanceof Boolean flag) {
        Native.valuesAddBool(values, flag);
      } else if (value instanceof Long number) {
        Native.valuesAddInt64(values, number);
      } else if (value instanceof Double number) {
        Native.valuesAddDouble(values, number);
      } else if (value instanceof BigDecimal number) {
        Native.valuesAddDecimal(values, call.text(number.toString()));
      } else if (value instanceof String text) {
        Native.valuesAddText(values, call.text(text));
      } else if (value instanceof byte[] bytes) {
        Native.valuesAddBinary(values, call.bytes(bytes));
      } else if (value instanceof LocalDate date) {
        Native.valuesAddDate(values, Math.toIntExact(date.toEpochDay()));
      } else if (value instanceof Instant time) {
        Native.valuesAddTimestamp(values, time.getEpochSecond(), time.getNano());
      } else {
        throw refusal(value);
      }
    }
  }
}
