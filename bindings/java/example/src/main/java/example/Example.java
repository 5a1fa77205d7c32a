package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.scantoken.Client;
import org.scantoken.Filter;
import org.scantoken.RawBatch;
import org.scantoken.Scan;
import org.scantoken.ScanConfig;
import org.scantoken.ScanTokenException;
import org.scantoken.Scanner;
import org.scantoken.Table;
import org.scantoken.Token;

/** "plan TABLE FILTER" prints one token a line, and "count" counts the rows of such lines. */
public final class Example {
  private Example() {}

  static void plan(Client client, String uri, String where) {
    try (Table table = client.openTable(uri);
        Scan scan = table.scan(new ScanConfig().filter(Filter.parse(where)))) {
      scan.tokens().forEach(token -> System.out.println(token.toText()));
    }
  }

  static long count(Client client, String line) {
    long rows = 0;
    try (Scanner scanner = client.open(Token.fromText(line))) {
      for (RawBatch batch = scanner.next(); batch != null; batch = scanner.next()) {
        rows += batch.rowCount();
        batch.close();
      }
    }
    return rows;
  }

  public static void main(String[] args) {
    boolean planning = args.length == 3 && args[0].equals("plan");
    if (!planning && !(args.length == 1 && args[0].equals("count"))) {
      System.err.println("usage: example plan TABLE FILTER | example count");
      System.exit(2);
    }
    try (Client client = new Client()) {
      if (planning) {
        plan(client, args[1], args[2]);
      } else {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        System.out.println(
            input
                .lines()
                .filter(line -> !line.isEmpty())
                .mapToLong(line -> count(client, line))
                .sum());
      }
    } catch (ScanTokenException e) {
      System.err.println("example: " + e.getMessage());
      System.exit(1);
    }
    System.exit(System.out.checkError() ? 1 : 0);
  }
}
