package org.scantoken.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.scantoken.spark.Spark.folder;
import static org.scantoken.spark.Spark.newTable;
import static org.scantoken.spark.Spark.read;
import static org.scantoken.spark.Spark.rows;
import static org.scantoken.spark.Spark.session;
import static org.scantoken.spark.Spark.sql;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Pushed filters against Spark's own evaluation of the same rows. */
final class FilterTest {
  /** Each column's type and values, which are also the constants that it is tested with. */
  private static final Map<String, List<String>> COLUMNS =
      new TreeMap<>(
          Map.of(
              "TINYINT", List.of("-128Y", "0Y", "5Y", "127Y"),
              "BIGINT",
                  List.of(
                      "-9223372036854775808L",
                      "-1L",
                      "9007199254740993L",
                      "9007199254740992D",
                      "1.5"),
              "FLOAT",
                  List.of("float('NaN')", "float('-0.0')", "0.0F", "0.1F", "0.1D", "float('inf')"),
              "DOUBLE",
                  List.of(
                      "double('NaN')", "double('-0.0')", "0.0D", "0.1D", "double('-inf')", "1e300"),
              "DECIMAL(9,2)", List.of("0.10", "-3.25", "0.105", "0.1D", "7"),
              "DECIMAL(38,6)",
                  List.of("-12345678901234567890123.000001", "0.000001", "0", "1E+3BD"),
              "STRING",
                  List.of(
                      "''",
                      "'a'",
                      "'A'",
                      "'a%'",
                      "'a_b'",
                      "'a\\\\b'",
                      "'é'",
                      "'😀'",
                      "'ｚ'",
                      "'a '"),
              "DATE", List.of("DATE '1582-10-10'", "DATE '1969-12-31'", "DATE '2026-01-31'"),
              "TIMESTAMP",
                  List.of(
                      "TIMESTAMP '1500-01-01 00:00:00'",
                      "TIMESTAMP '1969-12-31 15:59:59.999999'",
                      "TIMESTAMP '2026-03-08 03:00:00'"),
              "BOOLEAN", List.of("true", "false")));

  private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=", "<=>");

  private final Random random = new Random(20260131);

  private <T> T pick(Collection<T> choices) {
    return List.copyOf(choices).get(random.nextInt(choices.size()));
  }

  private String value(String type) {
    return random.nextInt(7) == 0 ? "NULL" : pick(COLUMNS.get(type));
  }

  private String test() {
    String type = pick(COLUMNS.keySet());
    String column = (random.nextInt(4) == 0 ? "`s.\"t`." : "") + "`" + type + "`";
    return switch (random.nextInt(7)) {
      case 0 -> column + " IS NULL";
      case 1 ->
          Stream.generate(() -> value(type))
              .limit(pick(List.of(2, 3)))
              .collect(Collectors.joining(", ", column + " IN (", ")"));
      case 2 -> value(type) + " " + pick(OPERATORS) + " " + column;
      case 3 ->
          pick(List.of("startswith", "endswith", "contains"))
              + "(`STRING`, "
              + value("STRING")
              + ")";
      default -> column + " " + pick(OPERATORS) + " " + value(type);
    };
  }

  private String filter(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 0 -> test();
      case 1 -> "NOT (" + filter(depth - 1) + ")";
      case 2 -> "(" + filter(depth - 1) + " AND " + filter(depth - 1) + ")";
      default -> "(" + filter(depth - 1) + " OR " + filter(depth - 1) + ")";
    };
  }

  /** Rows in the driver's memory, to which nothing is pushed. */
  private Dataset<Row> randomRows() {
    String columns =
        COLUMNS.keySet().stream()
            .map(
                type -> {
                  String choices =
                      COLUMNS.get(type).stream()
                          .map(value -> "CAST(" + value + " AS " + type + ")")
                          .collect(Collectors.joining(", "));
                  return "get(array("
                      + choices
                      + "), pmod(hash(id, '"
                      + type
                      + "'), "
                      + (COLUMNS.get(type).size() + 1)
                      + ")) AS `"
                      + type
                      + "`";
                })
            .collect(Collectors.joining(", "));
    Dataset<Row> query =
        sql(
            "SELECT *, if(id % 5 = 0, NULL, struct(*)) AS `s.\"t` FROM (SELECT id, "
                + columns
                + " FROM range(150))");
    return session().createDataFrame(query.collectAsList(), query.schema());
  }

  @Test
  void randomFiltersPassTheRowsThatSparkPasses() {
    Dataset<Row> reference = randomRows();
    String files = folder();
    reference.write().parquet(files);
    String tablets = newTable(reference.schema().toDDL());
    reference.write().format("scantoken").mode("append").save(tablets);
    List<Dataset<Row>> tables = List.of(read(files), read(tablets));

    int whollyPushed = 0;
    for (int i = 0; i < 150; i++) {
      String filter = filter(i % 4);
      Dataset<Row> query = tables.get(random.nextInt(2)).where(filter).select("id");
      assertEquals(rows(reference.where(filter).select("id")), rows(query), filter);
      whollyPushed += query.queryExecution().executedPlan().toString().contains("Filter ") ? 0 : 1;
    }
    assertTrue(whollyPushed > 75, "only " + whollyPushed + " filters were pushed");
  }

  @Test
  void collationsCastsAndArithmeticStayWithSpark() {
    String path = newTable("id INT, s STRING");
    sql("INSERT INTO " + Spark.name(path) + " VALUES (1, 'a'), (2, 'A'), (3, '03')");
    Map.of(
            "s = 'a' COLLATE UTF8_LCASE",
            List.of("[1]", "[2]"),
            "s COLLATE UTF8_LCASE IN ('a', 'b')",
            List.of("[1]", "[2]"),
            "NOT (id = 1 AND id + 1 = 3)",
            List.of("[1]", "[2]", "[3]"),
            "try_cast(s AS INT) = 3",
            List.of("[3]"),
            "s < CAST(x'ff' AS STRING)",
            List.of("[1]", "[2]", "[3]"))
        .forEach(
            (filter, expected) ->
                assertEquals(expected, rows(read(path).where(filter).select("id")), filter));
  }
}
