package org.scantoken.spark;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.types.StructType;
import org.scantoken.Stage;
import org.scantoken.WriterConfig;

/**
 * Makes the writers of tasks.
 *
 * @param changeKey the positions of the key columns if the rows are changes, else empty
 */
record Writers(
    Environment environment,
    String uri,
    WriterConfig config,
    StructType schema,
    List<Integer> changeKey)
    implements DataWriterFactory, StreamingDataWriterFactory {
  /** It travels by Spark's data serializer, which may be Kryo, and that cannot copy a record. */
  static final class Staged implements WriterCommitMessage {
    private static final long serialVersionUID = 1;

    private final Stage[] stages;

    Staged(List<Stage> stages) {
      this.stages = stages.toArray(Stage[]::new);
    }

    List<Stage> stages() {
      return List.of(stages);
    }
  }

  @Override
  public DataWriter<InternalRow> createWriter(int partition, long task) {
    return changeKey.isEmpty()
        ? new RowWriter(this, config, IntStream.range(0, schema.length()).toArray())
        : new ChangeWriter(this);
  }

  @Override
  public DataWriter<InternalRow> createWriter(int partition, long task, long epoch) {
    return createWriter(partition, task);
  }
}
