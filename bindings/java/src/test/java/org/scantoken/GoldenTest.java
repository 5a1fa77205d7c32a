package org.scantoken;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.scantoken.Fixture.range;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release wrote with Java's serialization, beside the table that it concerns. */
final class GoldenTest {
  /** Tokens and offsets name tables by absolute paths, so all go through a remap of this one. */
  private static final Path TABLE = Path.of("/golden/names");

  private static final String VALUES = "values.ser";
  private static final RawSchema SCHEMA =
      new RawSchema(
          "", "+s", 0, Names.SCHEMA.children(), RawSchema.of("", "u", true), Map.of("k", "v"));

  @TempDir Path copy;

  /** Makes the set of a new release in the folder given. Older sets never change. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args[0]).toAbsolutePath());
    try (Client client = clientOf(folder);
        Table table = Names.create(client, TABLE, 10);
        TableStream stream = table.stream(new StreamConfig().startAtLatest());
        ObjectOutputStream output =
            new ObjectOutputStream(Files.newOutputStream(folder.resolve(VALUES)))) {
      Map<String, Object> values = new LinkedHashMap<>();
      values.put("tokens", Names.plan(table, new ScanConfig()));
      values.put("offset", stream.initialOffset());
      values.put(
          "stage", Names.stage(table, new WriterConfig().lease(Duration.ofDays(36500)), 10, 13));
      values.put("scan", new ScanConfig().columns("id").upperKey("[9]").filter(everyNode()));
      values.put("constants", everyConstant());
      values.put("schema", SCHEMA);
      values.put("configs", otherConfigs());
      output.writeObject(values);
    }
  }

  private static Client clientOf(Path folder) {
    return new Client(new ClientConfig().remap(TABLE.getParent().toString(), folder.toString()));
  }

  private static Filter everyNode() {
    return Filter.parse("id > 2")
        .and(Filter.not(Filter.between("id", 4, 6)))
        .or(Filter.equal("name", Names.nameOf(0)));
  }

  private static Filter everyConstant() {
    return Filter.allOf(
        List.of(
            Filter.in("id", Arrays.asList(null, 1, 2.5, new BigDecimal("3.0"))),
            Filter.equal("flag", true),
            Filter.equal("bytes", new byte[] {0, -1}),
            Filter.less("day", LocalDate.of(2026, 1, 1)),
            Filter.less("time", Instant.ofEpochSecond(1, 2000))));
  }

  private static List<Config<?>> otherConfigs() {
    return List.of(
        new ClientConfig().host("w1"),
        new CommitConfig().epoch("job", 1),
        new CreateConfig().format("tablets"),
        new ExpireConfig().olderThan(Duration.ZERO),
        new HoldConfig().snapshot(1),
        new OffsetLimits().maxRows(1),
        new SchemaConfig().portableTypes(true),
        new SplitConfig().parts(2),
        new StreamConfig().hold("h").filter(everyNode()),
        new TableConfig().format("orc").schema(SCHEMA),
        new WriterConfig().mode(WriterConfig.Mode.UPSERT));
  }

  static Stream<Path> sets() throws IOException {
    try (Stream<Path> sets = Files.list(Path.of("src/test/golden"))) {
      return sets.toList().stream();
    }
  }

  /** Copies the set, since tests commit to its table. */
  private Map<?, ?> load(Path set) throws Exception {
    try (Stream<Path> paths = Files.walk(set)) {
      for (Path path : paths.skip(1).toList()) {
        Files.copy(path, copy.resolve(set.relativize(path)));
      }
    }
    try (ObjectInputStream input =
        new ObjectInputStream(Files.newInputStream(copy.resolve(VALUES)))) {
      return (Map<?, ?>) input.readObject();
    }
  }

  @ParameterizedTest
  @MethodSource("sets")
  void tokensStagesAndOffsetsStillWork(Path set) throws Exception {
    Map<?, ?> values = load(set);
    Offset start = (Offset) values.get("offset");
    List<Token> tokens = ((List<?>) values.get("tokens")).stream().map(Token.class::cast).toList();
    try (Client client = clientOf(copy);
        Table table = client.openTable(TABLE.toString());
        TableStream stream = table.stream(new StreamConfig().resume(start))) {
      assertEquals(3, table.commit(List.of((Stage) values.get("stage"))).rowsInserted());
      assertEquals(range(0, 10), Fixture.ids(client, tokens));
      try (Scan step = stream.scan(start, stream.nextOffset(start))) {
        assertEquals(range(10, 13), Fixture.ids(client, step.tokens()));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("sets")
  void filtersConfigsAndSchemasKeepTheirMeaning(Path set) throws Exception {
    Map<?, ?> values = load(set);
    assertEquals(SCHEMA, values.get("schema"));
    assertEquals(everyConstant(), values.get("constants"));
    assertEquals(otherConfigs(), values.get("configs"));
    try (Client client = clientOf(copy);
        Table table = client.openTable(TABLE.toString())) {
      assertEquals(
          List.of(0L, 3L, 7L, 8L),
          Fixture.ids(client, Names.plan(table, (ScanConfig) values.get("scan"))));
    }
  }
}
