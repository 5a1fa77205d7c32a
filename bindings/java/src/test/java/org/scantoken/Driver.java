package org.scantoken;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** The Java side of the tests that pass tokens between languages. */
public final class Driver {
  private Driver() {}

  public static void main(String[] args) throws IOException {
    String remap = System.getenv("DRIVER_REMAP");
    ClientConfig config = new ClientConfig();
    try (Client client = new Client(remap == null ? config : config.option("remap", remap))) {
      switch (args[0]) {
        case "plan" -> plan(client, args[1], args[2], List.of(args).subList(3, args.length));
        case "read" ->
            read(
                client,
                Path.of(args[1]),
                args.length > 2 ? Long.parseLong(args[2]) : Long.MAX_VALUE);
        case "step" ->
            step(
                client,
                args[1],
                Offset.fromText(args[2]),
                Offset.fromText(args[3]),
                List.of(args).subList(4, args.length));
        case "commit" -> commit(client, args[1], List.of(args).subList(2, args.length));
        case "time" -> time(client);
        default -> throw new IllegalArgumentException("no command named " + args[0]);
      }
    } catch (ScanTokenException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private static void plan(Client client, String uri, String where, List<String> options) {
    ScanConfig config =
        where.isEmpty() ? new ScanConfig() : new ScanConfig().filter(Filter.parse(where));
    for (String option : options) {
      String[] pair = option.split("=", 2);
      config = set(config, pair[0], pair[1]);
    }
    try (Table table = client.openTable(uri);
        Scan scan = table.scan(config)) {
      scan.tokens().forEach(Driver::print);
    }
  }

  private static ScanConfig set(ScanConfig config, String key, String value) {
    boolean number = value.matches("[0-9]+");
    String constant = value.toUpperCase(Locale.ROOT);
    return switch (key + (number ? "#" : "")) {
      case "columns" -> config.columns(value);
      case "lower_key" -> config.lowerKey(value);
      case "upper_key" -> config.upperKey(value);
      case "snapshot#" -> config.snapshot(Long.parseLong(value));
      case "fault_tolerant" -> config.faultTolerant(Boolean.parseBoolean(value));
      case "limit#" -> config.limit(Long.parseLong(value));
      case "split_size#" -> config.splitSize(Long.parseLong(value));
      case "max_token_size#" -> config.maxTokenSize(Long.parseLong(value));
      case "batch_rows#" -> config.batchRows(Integer.parseInt(value));
      case "batch_bytes#" -> config.batchBytes(Long.parseLong(value));
      case "replica_selection" -> config.replicaSelection(ReplicaSelection.valueOf(constant));
      case "workers" -> config.workers(List.of(value.split(",", -1)));
      case "strings" -> config.strings(StringLayout.valueOf(constant));
      case "portable_types" -> config.portableTypes(Boolean.parseBoolean(value));
      case "query_id" -> config.queryId(value);
      default -> config.option(key, value);
    };
  }

  private static void read(Client client, Path out, long maxRows) throws IOException {
    List<Token> tokens = readTokens();
    if (tokens.isEmpty()) {
      Files.write(out, new byte[0]);
      return;
    }
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader layout = ArrowData.reader(client.open(tokens.get(0)), allocator, 0)) {
      VectorSchemaRoot root = layout.getVectorSchemaRoot();
      DictionaryProvider.MapDictionaryProvider dictionaries =
          new DictionaryProvider.MapDictionaryProvider(
              layout.getDictionaryVectors().values().toArray(new Dictionary[0]));
      try (ArrowStreamWriter writer =
          new ArrowStreamWriter(
              root, dictionaries, Channels.newChannel(Files.newOutputStream(out)))) {
        writer.start();
        long left = maxRows;
        for (Token token : tokens) {
          if (left == 0) {
            print(token);
            continue;
          }
          Scanner scanner = client.open(token);
          try (ArrowReader reader = ArrowData.reader(scanner, allocator, left)) {
            while (reader.loadNextBatch()) {
              reader.getDictionaryVectors().values().forEach(dictionaries::put);
              try (ArrowRecordBatch batch =
                  new VectorUnloader(reader.getVectorSchemaRoot()).getRecordBatch()) {
                new VectorLoader(root).load(batch);
              }
              writer.writeBatch();
              left -= root.getRowCount();
            }
            if (left == 0) {
              scanner.checkpoint().ifPresent(Driver::print);
            }
          }
        }
      }
    }
  }

  private static void step(
      Client client, String uri, Offset start, Offset end, List<String> options) {
    StreamConfig config =
        options.isEmpty()
            ? new StreamConfig().resume(start)
            : new StreamConfig().stateDir(options.get(0).split("=", 2)[1]);
    try (Table table = client.openTable(uri);
        TableStream stream = table.stream(config);
        Scan scan = stream.scan(start, end)) {
      scan.tokens().forEach(Driver::print);
    }
  }

  private static void commit(Client client, String uri, List<String> files) throws IOException {
    List<Stage> stages = new ArrayList<>();
    for (String file : files) {
      stages.add(Stage.fromBytes(Files.readAllBytes(Path.of(file))));
    }
    try (Table table = client.openTable(uri)) {
      Commit commit = table.commit(stages);
      System.out.println(commit.version() + " " + (commit.wasRepeated() ? 1 : 0));
    }
  }

  private static void time(Client client) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (BufferAllocator allocator = new RootAllocator()) {
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        List<Token> tokens = Arrays.stream(line.split(" ", -1)).map(Token::fromText).toList();
        long rows = 0;
        long start = System.nanoTime();
        for (Token token : tokens) {
          try (ArrowReader reader = ArrowData.reader(client.open(token), allocator)) {
            while (reader.loadNextBatch()) {
              rows += reader.getVectorSchemaRoot().getRowCount();
            }
          }
        }
        System.out.printf(Locale.ROOT, "%d %.6f%n", rows, (System.nanoTime() - start) / 1e9);
      }
    }
  }

  private static List<Token> readTokens() {
    return new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .filter(line -> !line.isEmpty())
        .map(Token::fromText)
        .toList();
  }

  private static void print(Token token) {
    System.out.println(token.toText());
  }
}
