package org.scantoken;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WriteTest extends Fixture {
  private Stage stage(WriterConfig.Mode mode, long from, long to) {
    return Names.stage(
        table,
        new WriterConfig().mode(mode).bufferSize(1 << 24).lease(Duration.ofHours(1)),
        from,
        to);
  }

  @Test
  void stagesTravelAndCommitOnce() throws Exception {
    Stage stage = stage(WriterConfig.Mode.UPSERT, ROWS - 3, ROWS + 5);
    assertEquals(stage, Stage.fromBytes(stage.toBytes()));
    List<Stage> stages =
        List.of(sent(stage, Stage.class), stage(WriterConfig.Mode.UPSERT, ROWS + 5, ROWS + 6));
    assertEquals(range(0, ROWS), ids(new ScanConfig()));
    CommitConfig once = new CommitConfig().epoch("job", 1);
    Commit commit = table.commit(stages, once);
    assertEquals(
        List.of(3L, 6L, 3L, 0L),
        List.of(
            commit.version(), commit.rowsInserted(), commit.rowsUpdated(), commit.rowsDeleted()));
    assertFalse(commit.wasRepeated());
    assertTrue(table.commit(stages, once).wasRepeated());
    assertEquals(range(0, ROWS + 6), ids(new ScanConfig()));
  }

  @Test
  void duplicateKeyFailsTheCommit() {
    List<Stage> stages = List.of(stage(WriterConfig.Mode.INSERT, ROWS - 1, ROWS + 1));
    assertFails(ScanTokenException.AlreadyExists.class, "999", () -> table.commit(stages));
    table.abort(stages);
    assertThrows(
        ScanTokenException.Stale.class,
        () -> table.commit(stages, new CommitConfig().overwrite(true)));
    assertEquals(range(0, ROWS), ids(new ScanConfig()));
  }

  @Test
  void oldSnapshotsStayUntilTheyExpire() {
    Instant before = Instant.now();
    List<Token> latest = plan(new ScanConfig().latestSnapshot());
    List<Token> pinned = plan(new ScanConfig());
    assertEquals(ROWS - 10, table.delete(Filter.greaterEqual("id", 10)).rowsDeleted());
    table.commit(
        List.of(stage(WriterConfig.Mode.INSERT, 3, 5)), new CommitConfig().overwrite(true));
    assertEquals(range(3, 5), ids(latest));
    assertEquals(range(0, ROWS), ids(new ScanConfig().snapshot(before)));

    ExpireConfig now = new ExpireConfig().olderThan(Duration.ZERO);
    assertContains(
        table.hold("h😀", new HoldConfig().snapshot(2).lifetime(Duration.ofDays(1))), "h😀");
    assertContains(table.history(), "h😀");
    table.expire(now);
    assertEquals(range(0, ROWS), ids(pinned));
    table.releaseHold("h😀");
    table.expire(now);
    assertThrows(ScanTokenException.Expired.class, () -> ids(pinned));
  }

  @Test
  void upkeepKeepsTheRows() {
    assertEquals(
        3,
        table
            .alter("{\"action\": \"rename-column\", \"name\": \"name\", \"new_name\": \"😀\"}")
            .version());
    assertEquals("😀", table.schema().children().get(1).name());
    assertTrue(table.compact().startsWith("{") && table.repair().startsWith("{"));
    assertEquals(range(0, ROWS), ids(new ScanConfig()));
    table.drop();
    assertFalse(Files.exists(folder.resolve("names 😀")));
  }

  @Test
  void rawBatchIsWrittenAsItWasRead() {
    Token token = plan(new ScanConfig().strings(StringLayout.DICTIONARY)).get(0);
    try (Table copy = client.createTable(folder.resolve("copy").toString(), Names.SPEC);
        TableWriter writer = copy.newWriter();
        Scanner scanner = client.open(token)) {
      RawBatch batch = scanner.next();
      RawArray root = batch.asArray();
      writer.write(scanner.schema(), root);
      batch.close();
      assertFails(
          IllegalStateException.class,
          "batch is closed",
          () -> writer.write(scanner.schema(), root));
      copy.commit(List.of(writer.stage()));
      List<Long> ids = ids(List.of(token));
      Filter names = Filter.in("name", ids.stream().map(Names::nameOf).toList());
      assertEquals(ids, ids(Names.plan(copy, new ScanConfig().filter(names))));
    }
  }

  @Test
  void malformedBatchIsRefused() {
    Class<? extends Throwable> refusal = ScanTokenException.InvalidArgument.class;
    assertFails(
        refusal,
        "allocateDirect",
        () -> RawArray.ofBuffers(1, 0, new ByteBuffer[] {ByteBuffer.allocate(8)}, List.of()));
    assertThrows(refusal, () -> RawArray.ofColumns(-1, List.of()));
    RawArray bare = RawArray.ofAddresses(1, 0, new long[2], List.of());
    for (List<RawArray> columns :
        List.of(List.<RawArray>of(), List.of(bare, bare), Names.batch(0, 0).children())) {
      try (TableWriter writer = table.newWriter()) {
        assertThrows(refusal, () -> writer.write(Names.SCHEMA, RawArray.ofColumns(1, columns)));
        assertThrows(refusal, writer::stage);
      }
    }
  }

  @Test
  void cancelStopsAWriter() {
    Cancel cancel = new Cancel();
    try (TableWriter writer = table.newWriter(new WriterConfig(), cancel)) {
      writer.write(Names.SCHEMA, Names.batch(ROWS, ROWS + 1));
      cancel.cancel();
      assertThrows(ScanTokenException.Cancelled.class, writer::stage);
    }
  }

  @Test
  void streamYieldsEachCommitOnce() throws Exception {
    StreamConfig config =
        new StreamConfig()
            .columns("id")
            .filter(Filter.less("id", ROWS + 3))
            .hold("reader")
            .holdLifetime(Duration.ofHours(1));
    try (TableStream stream = table.stream(config.startAfter(2))) {
      assertContains(stream.schema().toString(), "_change");
      Offset start = sent(stream.initialOffset(), Offset.class);
      assertEquals(start, stream.nextOffset(start));
      table.commit(List.of(stage(WriterConfig.Mode.INSERT, ROWS, ROWS + 5)));
      Offset ceiling = stream.nextOffset(start);
      table.commit(List.of(stage(WriterConfig.Mode.INSERT, -5, 0)));
      Offset end =
          stream.nextOffset(
              start,
              new OffsetLimits().maxRows(100).maxBytes(1 << 20).maxFiles(100).ceiling(ceiling));
      assertEquals(ceiling, end);
      try (Scan scan = stream.scan(start, end)) {
        assertEquals(range(ROWS, ROWS + 3), ids(scan.tokens()));
      }
      try (TableStream resumed = table.stream(config.resume(end))) {
        assertEquals(stream.schema(), resumed.schema());
      }
      stream.commit(end);
      assertContains(table.history(), "reader");
      assertThrows(
          ScanTokenException.InvalidArgument.class, () -> stream.commit(Offset.fromText("{")));
    }
  }
}
