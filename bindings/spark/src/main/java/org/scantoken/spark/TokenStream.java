package org.scantoken.spark;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.CompositeReadLimit;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.ReadMaxBytes;
import org.apache.spark.sql.connector.read.streaming.ReadMaxFiles;
import org.apache.spark.sql.connector.read.streaming.ReadMaxRows;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.types.StructType;
import org.scantoken.Cancel;
import org.scantoken.OffsetLimits;
import org.scantoken.ScanTokenException;
import org.scantoken.StreamConfig;
import org.scantoken.TableStream;

/** A micro-batch stream whose offsets are the library's own text. */
final class TokenStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  private static final Duration RENEWAL = Duration.ofMinutes(1);

  private final Query query;
  private final Checkpoint checkpoint;
  private final Cancel stopped = new Cancel();
  private volatile TableStream stream;
  private Position initial;
  private boolean availableNow;
  private Position ceiling;
  private Position committed;
  private long committedAt;

  /** Spark plans each batch several times. */
  private List<Offset> plannedRange;

  private Plan plan;

  TokenStream(Query query, Checkpoint checkpoint) {
    if (query.options().get("snapshot").isPresent()) {
      throw new IllegalArgumentException("a stream takes the option 'start', not 'snapshot'");
    }
    query.options().allowOnly(Keys.STREAMING_READ, "a streaming read");
    this.query = query;
    this.checkpoint = checkpoint;
  }

  /** Opens on first use, since only then is it known which offset, if any, it resumes. */
  private TableStream stream(Position resumed) {
    if (stream == null) {
      StreamConfig config = query.options().copy(Keys.STREAM, query.configure(new StreamConfig()));
      if (!query.source().hasChanges() && query.options().get("state_dir").isEmpty()) {
        config = config.stateDir(checkpoint.stateDir());
      }
      try {
        stream =
            query.source().table().stream(
                resumed == null ? config : config.resume(resumed.offset), stopped);
      } catch (ScanTokenException.InvalidArgument e) {
        throw resumed == null ? e : Advice.STREAM.columnsChanged(e.getMessage(), e);
      }
    }
    return stream;
  }

  @Override
  public Offset initialOffset() {
    if (initial == null) {
      initial =
          new Position(
              Advice.STREAM.on(
                  () -> checkpoint.initialOffset(() -> stream(null).initialOffset(stopped))));
    }
    return initial;
  }

  @Override
  public Offset deserializeOffset(String json) {
    return new Position(org.scantoken.Offset.fromText(json));
  }

  @Override
  public ReadLimit getDefaultReadLimit() {
    Options options = query.options();
    ReadLimit[] limits =
        Stream.of(
                options.count("max_rows").map(ReadLimit::maxRows),
                options.size("max_bytes").map(ReadLimit::maxBytes),
                options.count("max_files").map(Math::toIntExact).map(ReadLimit::maxFiles))
            .flatMap(Optional::stream)
            .toArray(ReadLimit[]::new);
    return limits.length == 0 ? ReadLimit.allAvailable() : ReadLimit.compositeLimit(limits);
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    availableNow = true;
  }

  @Override
  public Offset latestOffset() {
    throw new UnsupportedOperationException("a stream with admission control needs a start");
  }

  @Override
  public Offset latestOffset(Offset start, ReadLimit limit) {
    Position from = position(start);
    if (committed != null && System.nanoTime() - committedAt > RENEWAL.toNanos()) {
      commit(committed); // An idle stream must not lose its hold.
    }
    if (availableNow && ceiling == null) {
      ceiling = next(from, new OffsetLimits());
    }
    OffsetLimits limits = add(new OffsetLimits(), limit);
    return next(from, ceiling == null ? limits : limits.ceiling(ceiling.offset));
  }

  private Position next(Position from, OffsetLimits limits) {
    return new Position(
        Advice.STREAM.on(() -> stream(from).nextOffset(from.offset, limits, stopped)));
  }

  private static OffsetLimits add(OffsetLimits limits, ReadLimit limit) {
    if (limit instanceof ReadMaxRows rows) {
      return limits.maxRows(rows.maxRows());
    } else if (limit instanceof ReadMaxBytes bytes) {
      return limits.maxBytes(bytes.maxBytes());
    } else if (limit instanceof ReadMaxFiles files) {
      return limits.maxFiles(files.maxFiles());
    }
    OffsetLimits all = limits;
    if (limit instanceof CompositeReadLimit composite) {
      for (ReadLimit part : composite.getReadLimits()) {
        all = add(all, part);
      }
    }
    return all;
  }

  @Override
  public synchronized InputPartition[] planInputPartitions(Offset start, Offset end) {
    if (!List.of(start, end).equals(plannedRange)) {
      Position from = position(start);
      StructType columns = query.projection().schema();
      plan =
          Plan.of(
              query,
              query.source().hasChanges() ? Source.withChanges(columns) : columns,
              Advice.STREAM,
              () -> stream(from).scan(from.offset, position(end).offset, stopped));
      plannedRange = List.of(start, end);
    }
    return TokenPartition.of(plan.tokens());
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    Source source = query.source();
    return new Readers(
        source.environment(), Advice.STREAM, 0, source.hasChanges() && !source.changes());
  }

  @Override
  public void commit(Offset end) {
    committed = position(end);
    committedAt = System.nanoTime();
    Advice.STREAM.on(
        () -> {
          stream(committed).commit(committed.offset, stopped);
          return null;
        });
  }

  @Override
  public void stop() {
    stopped.cancel();
    if (stream != null) {
      stream.close();
    }
  }

  @Override
  public String toString() {
    return "scantoken " + query.source().name();
  }

  private static Position position(Offset offset) {
    return new Position(org.scantoken.Offset.fromText(offset.json()));
  }

  private static final class Position extends Offset {
    final org.scantoken.Offset offset;

    Position(org.scantoken.Offset offset) {
      this.offset = offset;
    }

    @Override
    public String json() {
      return offset.toText();
    }
  }
}
