package org.scantoken;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.junit.jupiter.api.Test;

class FilterTest extends TypedTable {
  private void check(Filter filter, LongPredicate passes) throws Exception {
    assertEquals(
        LongStream.range(0, TYPED_ROWS).filter(passes).boxed().toList(),
        ids(new ScanConfig().filter(sent(filter, Filter.class))));
  }

  /** For a column whose null rows pass nothing. */
  private void checkValues(Filter filter, LongPredicate passes) throws Exception {
    check(filter, passes.and(id -> id % 5 != 4));
  }

  @Test
  void eachOperatorMeansWhatItSays() throws Exception {
    check(Filter.equal("id", 7), id -> id == 7);
    check(Filter.notEqual("id", 7L), id -> id != 7);
    check(Filter.less("id", (short) 7), id -> id < 7);
    check(Filter.lessEqual("id", (byte) 7), id -> id <= 7);
    check(Filter.greater("id", 7), id -> id > 7);
    check(Filter.greaterEqual("id", 7), id -> id >= 7);
    check(Filter.between("id", 3, 9), id -> id >= 3 && id <= 9);
    check(Filter.in("id", Arrays.asList(1, null, 8)), id -> id == 1 || id == 8);
    check(Filter.nullSafeEqual("flag", null), id -> id % 5 == 4);
    check(Filter.isNull("day"), id -> id % 5 == 4);
    check(Filter.equal("id", null), id -> false);
    checkValues(Filter.isNotNull("day"), id -> true);
    checkValues(Filter.like(Filter.quote(TEXT), "%😀 1_"), id -> id >= 10 && id < 20);
    checkValues(
        Filter.startsWith(Filter.quote(TEXT), Names.nameOf(3)),
        id -> Long.toString(id).startsWith("3"));
    checkValues(Filter.not(Filter.equal("flag", true)), id -> id % 2 == 0);
    check(
        Filter.parse("id < 3").or(Filter.greater("id", 9).and(Filter.less("id", 12))),
        id -> id < 3 || id == 10 || id == 11);
    check(Filter.allOf(List.of()), id -> true);
    check(Filter.anyOf(List.of()), id -> false);
  }

  @Test
  void eachKindOfValueKeepsItsMeaning() throws Exception {
    checkValues(Filter.equal("ratio", Double.NaN), id -> id == 0);
    checkValues(Filter.equal("ratio", 0.75f), id -> id == 3);
    checkValues(Filter.less("price", new BigDecimal("0.5000000000000000000001")), id -> id <= 2);
    checkValues(Filter.equal("price", new BigDecimal("1E+1")), id -> id == 40);
    check(Filter.less("id", BigInteger.ONE.shiftLeft(80)), id -> true);
    checkValues(Filter.less("day", LocalDate.of(1969, 12, 30)), id -> id < 8);
    checkValues(Filter.equal("time", Instant.ofEpochMilli(-1500)), id -> id == 7);
    checkValues(Filter.less("time", Instant.ofEpochSecond(0, 1)), id -> id <= 10);
    checkValues(Filter.equal("time", LocalDateTime.of(1970, 1, 1, 0, 0, 1)), id -> id == 12);
    checkValues(
        Filter.equal("time", Instant.EPOCH.atOffset(ZoneOffset.ofHours(5))), id -> id == 10);
    checkValues(Filter.equal("time", Instant.EPOCH.atZone(ZoneOffset.ofHours(-5))), id -> id == 10);
    checkValues(Filter.equal("bytes", new byte[] {0, (byte) 130}), id -> id == 130);
    checkValues(Filter.equal(Filter.quote(TEXT), Names.nameOf(6)), id -> id == 6);
    checkValues(Filter.equal(Filter.quote("inner", "n"), -6), id -> id == 6);
  }

  @Test
  void valuesThatWouldChangeAreRefused() {
    Class<? extends Throwable> refusal = ScanTokenException.InvalidArgument.class;
    assertFails(refusal, "surrogate", () -> Filter.equal("a", "😀".substring(0, 1)));
    assertFails(refusal, "out of range", () -> Filter.equal("day", LocalDate.MAX));
    assertFails(refusal, "java.util.UUID", () -> Filter.equal("a", new UUID(1, 2)));
    assertFails(refusal, "position", () -> Filter.parse("id <"));
    assertFails(refusal, "nope", () -> table.checkFilter(Filter.isNull("nope")));
  }

  @Test
  void longChainIsNotDeep() throws Exception {
    Filter chain = Filter.equal("id", 0);
    for (int id = 2; id < 6000; id += 2) {
      chain = chain.or(Filter.equal("id", id));
    }
    check(chain, id -> id % 2 == 0);
  }

  @Test
  void filtersOfAConfigAddUpAndLeaveTheOriginalAlone() {
    ScanConfig low = new ScanConfig().filter(Filter.less("id", 9));
    assertEquals(range(5, 9), ids(low.filter(Filter.greater("id", 4))));
    assertEquals(range(0, 9), ids(low));
    assertEquals(
        1, Stream.of(low, new ScanConfig().filter(Filter.less("id", 9L))).distinct().count());
    assertNotEquals(low, new ScanConfig().filter(Filter.less("id", 8)));
    assertNotEquals(low, low.limit(1));
  }

  @Test
  void listComesFromAnArray() {
    Filter filter;
    try (Values values =
        Values.of(RawSchema.of("", "l", false), Names.batch(3, 6).children().get(0))) {
      filter = Filter.in("id", values);
      assertEquals(range(3, 6), ids(new ScanConfig().filter(filter)));
    }
    assertFails(IllegalStateException.class, "closed", () -> table.checkFilter(filter));
    try (BigIntVector vector = new BigIntVector("ids", allocator)) {
      vector.setSafe(0, 42);
      vector.setValueCount(1);
      try (Values values = ArrowData.values(vector, allocator)) {
        vector.set(0, 43);
        assertEquals(List.of(42L), ids(new ScanConfig().filter(Filter.in("id", values))));
      }
    }
  }
}
