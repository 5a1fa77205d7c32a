package org.scantoken;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An immutable condition on rows, which a scan applies exactly, with SQL's three-valued logic.
 *
 * <p>A column is named as in filter text: {@code a.b} is a struct field, and {@link #quote} makes
 * any name safe. A value is null or a {@code Boolean}, {@code Byte}, {@code Short}, {@code
 * Integer}, {@code Long}, {@code Float}, {@code Double}, {@code BigInteger}, {@code BigDecimal},
 * {@code String}, {@code byte[]}, {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime}
 * (taken as UTC), {@code Instant}, {@code OffsetDateTime} or {@code ZonedDateTime}.
 */
public final class Filter implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int EQUAL = 1;
  private static final int NOT_EQUAL = 2;
  private static final int LESS = 3;
  private static final int LESS_EQUAL = 4;
  private static final int GREATER = 5;
  private static final int GREATER_EQUAL = 6;
  private static final int NULL_SAFE_EQUAL = 7;
  private static final int IN = 8;
  private static final int BETWEEN = 9;
  private static final int IS_NULL = 10;
  private static final int LIKE = 11;
  private static final int STARTS_WITH = 12;

  private final FilterTree.Node node;

  private Filter(FilterTree.Node node) {
    this.node = node;
  }

  /** From text such as {@code day >= DATE '2026-01-01' AND kind IN ('a', 'b')}, checked now. */
  public static Filter parse(String text) {
    Filter filter = new Filter(new FilterTree.Parsed(text));
    try (Scope call = new Scope()) {
      filter.export(call);
    }
    return filter;
  }

  /** The name of a column, or of a field inside it, in the form that filters and scans take. */
  public static String quote(String... path) {
    return Arrays.stream(path)
        .map(name -> '"' + name.replace("\"", "\"\"") + '"')
        .collect(Collectors.joining("."));
  }

  /** {@code column = value}. */
  public static Filter equal(String column, Object value) {
    return predicate(column, EQUAL, Collections.singleton(value));
  }

  /** {@code column != value}. */
  public static Filter notEqual(String column, Object value) {
    return predicate(column, NOT_EQUAL, Collections.singleton(value));
  }

  /** {@code column < value}. */
  public static Filter less(String column, Object value) {
    return predicate(column, LESS, Collections.singleton(value));
  }

  /** {@code column <= value}. */
  public static Filter lessEqual(String column, Object value) {
    return predicate(column, LESS_EQUAL, Collections.singleton(value));
  }

  /** {@code column > value}. */
  public static Filter greater(String column, Object value) {
    return predicate(column, GREATER, Collections.singleton(value));
  }

  /** {@code column >= value}. */
  public static Filter greaterEqual(String column, Object value) {
    return predicate(column, GREATER_EQUAL, Collections.singleton(value));
  }

  /** {@code column <=> value}. */
  public static Filter nullSafeEqual(String column, Object value) {
    return predicate(column, NULL_SAFE_EQUAL, Collections.singleton(value));
  }

  /** The column equals one of the values. */
  public static Filter in(String column, Collection<?> values) {
    return predicate(column, IN, values);
  }

  /**
   * The same for a long list. Keep it open while you use the filter, which cannot be serialized.
   */
  public static Filter in(String column, Values values) {
    return new Filter(new FilterTree.NativePredicate(column, IN, values));
  }

  /** Both ends are included. */
  public static Filter between(String column, Object low, Object high) {
    return predicate(column, BETWEEN, Arrays.asList(low, high));
  }

  /** The column is null. */
  public static Filter isNull(String column) {
    return predicate(column, IS_NULL, List.of());
  }

  /** The column is not null. */
  public static Filter isNotNull(String column) {
    return not(isNull(column));
  }

  /** The column matches a pattern with {@code %}, {@code _} and backslash escapes. */
  public static Filter like(String column, String pattern) {
    return predicate(column, LIKE, List.of(pattern));
  }

  /** The column begins with this text, in which no character is special. */
  public static Filter startsWith(String column, String prefix) {
    return predicate(column, STARTS_WITH, List.of(prefix));
  }

  /** Every filter passes. Of none, every row does. */
  public static Filter allOf(Collection<Filter> filters) {
    return join(true, filters);
  }

  /** Some filter passes. Of none, no row does. */
  public static Filter anyOf(Collection<Filter> filters) {
    return join(false, filters);
  }

  /** The filter is false, rather than true or null. */
  public static Filter not(Filter filter) {
    return new Filter(new FilterTree.Negation(filter.node));
  }

  /** Both pass. */
  public Filter and(Filter other) {
    return allOf(List.of(this, other));
  }

  /** Either passes. */
  public Filter or(Filter other) {
    return anyOf(List.of(this, other));
  }

  /** Filters are equal if they were built in the same way from equal values. */
  @Override
  public boolean equals(Object other) {
    return other instanceof Filter filter && node.equals(filter.node);
  }

  @Override
  public int hashCode() {
    return node.hashCode();
  }

  /** As a native filter that lives until {@code call} closes. */
  long export(Scope call) {
    return node.export(call);
  }

  private static Filter predicate(String column, int operator, Collection<?> operands) {
    return new Filter(
        new FilterTree.Predicate(column, operator, operands.stream().map(Literal::of).toList()));
  }

  // A chain stays flat, so that its length never counts as depth.
  private static Filter join(boolean all, Collection<Filter> filters) {
    List<FilterTree.Node> terms = new ArrayList<>();
    for (Filter filter : filters) {
      if (filter.node instanceof FilterTree.Junction inner && inner.all() == all) {
        terms.addAll(inner.terms());
      } else {
        terms.add(filter.node);
      }
    }
    return new Filter(new FilterTree.Junction(all, terms));
  }
}
