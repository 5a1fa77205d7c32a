package org.scantoken;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScanTest extends Fixture {
  @Test
  void tokensReturnEachRowOnce() {
    try (Scan scan = table.scan()) {
      assertEquals(2, scan.tokenCount());
      assertEquals(range(0, ROWS), ids(scan.tokens()));
      assertEquals(ROWS, scan.estimatedRows());
      assertTrue(scan.estimatedBytes() >= 8 * ROWS);
      assertEquals(Names.SCHEMA.children(), scan.schema().children());
      assertContains(scan.explain(), "steps");
      assertThrows(IndexOutOfBoundsException.class, () -> scan.token(-1));
    }
  }

  @Test
  void tableDescribesItself() {
    assertEquals("tablets", table.format());
    assertEquals(EnumSet.allOf(Table.Capability.class), table.capabilities());
    assertEquals(Names.SCHEMA.children(), table.schema().children());
    RawSchema name =
        table.schema(new SchemaConfig().strings(StringLayout.DICTIONARY)).children().get(1);
    assertEquals("u", name.dictionary().format());
    assertContains(table.describe(), "tablets");
  }

  @Test
  void filesAreReadWithTheCallersSchema() throws IOException {
    Path files = Files.createDirectories(folder.resolve("files/part=7"));
    try (Stream<Path> paths = Files.walk(folder.resolve("names 😀"))) {
      for (Path path : paths.filter(path -> path.toString().endsWith(".parquet")).toList()) {
        // Under its own name it would be refused, as a stray piece of a tablets table.
        Files.copy(path, files.resolve("copy-" + path.getFileName()));
      }
    }
    TableConfig config = new TableConfig().format("parquet").settleTime(Duration.ofSeconds(1));
    RawSchema absent = RawSchema.of("absent", "g", true);
    try (Table inferred =
            client.openTable(
                files.getParent().toString(),
                config.firstFileSchema().partitionType("part", "int32"));
        Table declared =
            client.openTable(
                files.toString(), config.schema(RawSchema.ofColumns(List.of(absent))))) {
      assertFalse(inferred.capabilities().contains(Table.Capability.WRITE));
      Token token =
          Names.plan(inferred, new ScanConfig().columns("part").workers(List.of("w1"))).get(0);
      assertEquals("i", token.schema().children().get(0).format());
      assertEquals(List.of("w1"), token.hosts());
      assertEquals(ROWS, Names.count(client, token));
      assertEquals(List.of(absent), declared.schema().children());
      assertThrows(ScanTokenException.Unsupported.class, inferred::history);
    }
  }

  @Test
  void tokenTravelsAsBytesTextAndObject() throws Exception {
    Token token = token();
    assertEquals(token, Token.fromBytes(token.toBytes()));
    assertEquals(token, Token.fromText(token.toText()));
    Token copy = sent(token, Token.class);
    assertEquals(token, copy);
    assertEquals(token.hashCode(), copy.hashCode());
    assertEquals(Names.count(client, token), copy.estimatedRows());
    assertTrue(copy.canResume() && copy.estimatedBytes() > 0);
    assertContains(copy.inspect(), token.id());
    assertNotEquals(token, plan(new ScanConfig()).get(0));
  }

  @Test
  void damagedTokenIsRefused() {
    byte[] bytes = token().toBytes();
    bytes[bytes.length / 2] ^= 1;
    assertThrows(ScanTokenException.InvalidToken.class, () -> Token.fromBytes(bytes));
    assertThrows(ScanTokenException.InvalidToken.class, () -> Token.fromBytes(new byte[0]));
    assertThrows(ScanTokenException.InvalidToken.class, () -> Token.fromText("😀"));
  }

  @Test
  void partsEqualTheirParent() {
    Token token = token();
    List<Token> parts = client.split(token, new SplitConfig().parts(3));
    assertEquals(3, parts.size());
    assertEquals(token.id(), parts.get(1).rootId());
    assertEquals(ids(List.of(token)), ids(parts));
    assertEquals(1, client.split(token, new SplitConfig().size(1 << 30)).size());
  }

  @Test
  void narrowAddsAFilterOrGivesNothing() {
    Token token = token();
    Token narrow = client.narrow(token, Filter.less("id", 100)).orElseThrow();
    assertEquals(
        ids(List.of(token)).stream().filter(id -> id < 100).toList(), ids(List.of(narrow)));
    assertEquals(Optional.empty(), client.narrow(token, Filter.anyOf(List.of())));
  }

  @Test
  void checkpointResumesAfterTheLastRowEvenOnceCancelled() {
    Cancel cancel = new Cancel();
    try (Scanner scanner = client.open(token(), cancel)) {
      List<Long> ids = new ArrayList<>(take(scanner.next(7)));
      assertEquals(7, scanner.counters().get("rows_returned"));
      assertTrue(scanner.progress() < 1);
      cancel.cancel();
      assertThrows(ScanTokenException.Cancelled.class, scanner::next);
      assertThrows(ScanTokenException.Cancelled.class, scanner::next);
      ids.addAll(ids(List.of(scanner.checkpoint().orElseThrow())));
      assertEquals(ids(List.of(token())), ids);
    }
  }

  @Test
  void finishedScannerStaysFinished() {
    try (Scanner scanner =
        client.open(plan(new ScanConfig().faultTolerant(true).limit(3)).get(0))) {
      assertFails(ScanTokenException.InvalidArgument.class, "positive", () -> scanner.next(0));
      assertEquals(3, take(scanner.next()).size());
      assertNull(scanner.next());
      assertNull(scanner.next());
      assertEquals(1.0, scanner.progress());
      assertEquals(Optional.empty(), scanner.checkpoint());
    }
  }

  @Test
  void typedOptionsEqualTheirText() throws Exception {
    ScanConfig typed =
        new ScanConfig()
            .columns("id")
            .columns("name")
            .lowerKey("[5]")
            .upperKey("[50]")
            .snapshot(2)
            .faultTolerant(true)
            .limit(99)
            .splitSize(1 << 20)
            .maxTokenSize(1 << 16)
            .batchRows(8)
            .batchBytes(4096)
            .replicaSelection(ReplicaSelection.LEADER)
            .strings(StringLayout.VIEW)
            .portableTypes(true)
            .queryId("😀");
    ScanConfig text = new ScanConfig();
    for (String pair :
        List.of(
            "columns=id,name",
            "lower_key=[5]",
            "upper_key=[50]",
            "snapshot=2",
            "fault_tolerant=true",
            "limit=99",
            "split_size=1MiB",
            "max_token_size=64KiB",
            "batch_rows=8",
            "batch_bytes=4KiB",
            "replica_selection=leader",
            "strings=view",
            "portable_types=true",
            "query_id=😀")) {
      text =
          text.option(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
    }
    assertEquals(plan(text), plan(sent(typed, ScanConfig.class)));
    assertEquals(range(5, 50), ids(typed));
  }

  @Test
  void noColumnsCountsRows() {
    List<Token> tokens = plan(new ScanConfig().columns());
    assertEquals(List.of(), tokens.get(0).schema().children());
    assertEquals(ROWS, tokens.stream().mapToLong(token -> Names.count(client, token)).sum());
  }

  @Test
  void clientConfigBindsReading() throws IOException {
    Token token = token();
    long rows = Names.count(client, token);
    Path moved = Files.move(folder.resolve("names 😀"), folder.resolve("moved"));
    ClientConfig config =
        new ClientConfig()
            .host("w1")
            .location("/rack")
            .threads(1)
            .memoryLimit(1 << 28)
            .s3Endpoint("http://127.0.0.1:9")
            .s3Region("here")
            .s3Retries(0)
            .s3Timeout(Duration.ofSeconds(1))
            .s3Anonymous(false)
            .s3Keys("a", "b")
            .s3SessionToken("c")
            .remap(folder.resolve("names 😀").toString(), moved.toString());
    try (Client remapped = new Client(config);
        Client fenced = new Client(config.allowRoot(folder.resolve("other").toString()))) {
      assertEquals(rows, Names.count(remapped, token));
      assertThrows(ScanTokenException.PermissionDenied.class, () -> Names.count(fenced, token));
    }
  }

  @Test
  void errorsKeepTheirTypeAndText() {
    assertFails(
        ScanTokenException.NotFound.class, "NOT_FOUND: ", () -> client.openTable(folder + "/none"));
    assertFails(
        ScanTokenException.InvalidArgument.class,
        "k😀\uFFFF",
        () -> table.scan(new ScanConfig().option("k😀\uFFFF", "1")));
    assertFails(
        ScanTokenException.InvalidArgument.class,
        "batch_rows",
        () -> table.scan(new ScanConfig().batchRows(-1)));
    assertThrows(NullPointerException.class, () -> client.openTable(null));
    assertThrows(NullPointerException.class, () -> client.open(token(), null));
  }

  @Test
  void cancelStopsPlanning() {
    Cancel cancel = new Cancel();
    cancel.cancel();
    assertTrue(cancel.isCancelled());
    assertThrows(ScanTokenException.Cancelled.class, () -> table.scan(new ScanConfig(), cancel));
    assertEquals(range(0, ROWS), ids(new ScanConfig()));
  }
}
