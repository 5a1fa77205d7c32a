package org.scantoken.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.scantoken.Commit;
import org.scantoken.CommitConfig;
import org.scantoken.ScanTokenException;
import org.scantoken.Stage;
import org.scantoken.Table;
import org.slf4j.LoggerFactory;

/** On the driver, publishes the stages of one attempt of each task as one version. */
final class Committer implements BatchWrite, StreamingWrite {
  private static final int ATTEMPTS = 3;

  private final Table table;
  private final Writers writers;
  private final CommitConfig config;
  private final boolean overwrite;
  private final String queryId;
  private boolean outcomeUnknown;

  Committer(Table table, Writers writers, CommitConfig config, boolean overwrite, String queryId) {
    this.table = table;
    this.writers = writers;
    this.config = config.overwrite(overwrite);
    this.overwrite = overwrite;
    this.queryId = queryId;
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return writers;
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
    return writers;
  }

  /** Any number of attempts may stage, since only the listed stages become visible. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    publish(stagesOf(messages), config);
  }

  /** A query keeps its id across restarts, so a batch that runs again changes nothing. */
  @Override
  public void commit(long epoch, WriterCommitMessage[] messages) {
    List<Stage> stages = stagesOf(messages);
    if (overwrite || !stages.isEmpty()) {
      publish(stages, config.epoch("spark-" + queryId, epoch));
    }
  }

  private void publish(List<Stage> stages, CommitConfig how) {
    if (commitUntilKnown(stages, how).wasRepeated()) {
      try {
        table.abort(stages);
      } catch (ScanTokenException e) {
        LoggerFactory.getLogger(Committer.class)
            .warn("the stages of a repeated commit stay until their lease ends", e);
      }
    }
  }

  private Commit commitUntilKnown(List<Stage> stages, CommitConfig how) {
    for (int attempt = 1; ; attempt++) {
      try {
        return table.commit(stages, how);
      } catch (ScanTokenException.OutcomeUnknown e) {
        outcomeUnknown = true;
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    if (!outcomeUnknown) {
      table.abort(stagesOf(messages));
    }
  }

  @Override
  public void abort(long epoch, WriterCommitMessage[] messages) {
    abort(messages);
  }

  /** A task that did not finish has no message. */
  private static List<Stage> stagesOf(WriterCommitMessage[] messages) {
    return Arrays.stream(messages)
        .filter(Objects::nonNull)
        .flatMap(message -> ((Writers.Staged) message).stages().stream())
        .toList();
  }
}
