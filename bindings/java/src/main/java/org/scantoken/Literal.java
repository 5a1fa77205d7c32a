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

/** A constant in a filter. */
interface Literal extends Serializable {
  /** Appends it to a native list of values. */
  void addTo(long values);

  static Literal of(Object value) {
    if (value == null) {
      return Native::valuesAddNull;
    } else if (value instanceof Boolean flag) {
      return values -> Native.valuesAddBool(values, flag);
    } else if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      long number = ((Number) value).longValue();
      return values -> Native.valuesAddInt64(values, number);
    } else if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      return values -> Native.valuesAddDouble(values, number);
    } else if (value instanceof BigDecimal || value instanceof BigInteger) {
      return ofBytes(Utf8.encode(value.toString()), Native::valuesAddDecimal);
    } else if (value instanceof CharSequence || value instanceof LocalTime) {
      return ofBytes(Utf8.encode(value.toString()), Native::valuesAddText);
    } else if (value instanceof byte[] bytes) {
      return ofBytes(bytes.clone(), Native::valuesAddBinary);
    } else if (value instanceof LocalDate date) {
      return ofDate(date);
    } else if (value instanceof Instant time) {
      return values -> Native.valuesAddTimestamp(values, time.getEpochSecond(), time.getNano());
    } else if (value instanceof LocalDateTime time) {
      return of(time.toInstant(ZoneOffset.UTC));
    } else if (value instanceof OffsetDateTime time) {
      return of(time.toInstant());
    } else if (value instanceof ZonedDateTime time) {
      return of(time.toInstant());
    }
    throw new ScanTokenException.InvalidArgument(
        "a filter cannot hold a "
            + value.getClass().getName()
            + "; give a number, Boolean, String, byte[] or java.time value");
  }

  private static Literal ofDate(LocalDate date) {
    int days = (int) date.toEpochDay();
    if (days != date.toEpochDay()) {
      throw new ScanTokenException.InvalidArgument("the date " + date + " is out of range");
    }
    return values -> Native.valuesAddDate(values, days);
  }

  private static Literal ofBytes(byte[] bytes, Adder adder) {
    return values -> {
      try (Scope scope = new Scope()) {
        adder.add(values, scope.bytes(bytes));
      }
    };
  }

  /** A native function that appends a buffer to a list of values. */
  interface Adder extends Serializable {
    void add(long values, long buffer);
  }
}
