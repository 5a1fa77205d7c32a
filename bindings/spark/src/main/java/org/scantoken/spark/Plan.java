package org.scantoken.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.scantoken.Client;
import org.scantoken.Scan;
import org.scantoken.SplitConfig;
import org.scantoken.Token;

/** A scan's estimates, and its tokens, cut so that every core gets a like share. */
record Plan(List<Token> tokens, long rows, long bytes) {
  /** With less to decode than this, starting a task costs more than it saves. */
  private static final long LEAST_BYTES = 16L << 20;

  /** Tokens differ in size, and with one each the largest would set the time. */
  private static final int TASKS_PER_CORE = 2;

  static Plan of(Query query, StructType expected, Advice advice, Supplier<Scan> planner) {
    return advice.on(
        () -> {
          try (Scan scan = planner.get()) {
            checkColumns(expected, Types.toSpark(scan.schema()), advice);
            return new Plan(
                spread(query, scan.tokens()), scan.estimatedRows(), scan.estimatedBytes());
          }
        });
  }

  /** Spark reads buffers by the types that it resolved earlier. */
  private static void checkColumns(StructType expected, StructType found, Advice advice) {
    if (!expected.equals(found) && !expected.equals(found.asNullable())) {
      throw advice.columnsChanged(
          "the query expects (" + expected.toDDL() + "), but the scan has (" + found.toDDL() + ")",
          null);
    }
  }

  private static List<Token> spread(Query query, List<Token> tokens) {
    if (query.options().get("split_size").isPresent()) {
      return tokens;
    }
    int tasks = TASKS_PER_CORE * SparkSession.active().sparkContext().defaultParallelism();
    double share =
        Math.max(LEAST_BYTES, (double) tokens.stream().mapToLong(Plan::work).sum() / tasks);
    Client client = query.source().environment().driverClient();
    List<Token> parts = new ArrayList<>();
    for (Token token : tokens) {
      int count = (int) Math.round(work(token) / share);
      parts.addAll(
          count > 1 ? client.split(token, new SplitConfig().parts(count)) : List.of(token));
    }
    return parts;
  }

  /** A token without columns may still have to filter its rows. */
  private static long work(Token token) {
    return Math.max(token.estimatedBytes(), token.estimatedRows() * Long.BYTES);
  }
}
