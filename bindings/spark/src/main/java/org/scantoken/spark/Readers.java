package org.scantoken.spark;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.scantoken.Token;

/**
 * Opens tokens on executors.
 *
 * @param counts how many copies of its row count a token yields in place of its rows
 * @param insertsOnly whether the last two columns are a change and a version that Spark does not
 *     see
 */
record Readers(Environment environment, Advice advice, int counts, boolean insertsOnly)
    implements PartitionReaderFactory {
  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return counts == 0;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    return new BatchReader(this, ((TokenPartition) partition).token());
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    if (counts == 0) {
      throw new UnsupportedOperationException("scantoken reads rows only as columnar batches");
    }
    Token token = ((TokenPartition) partition).token();
    return new CountReader(token == null ? null : new BatchReader(this, token), counts);
  }

  private static final class CountReader implements PartitionReader<InternalRow> {
    private final BatchReader batches;
    private final Object[] counts;
    private boolean counted;

    CountReader(BatchReader batches, int copies) {
      this.batches = batches;
      counts = new Object[copies];
    }

    @Override
    public boolean next() {
      if (counted) {
        return false;
      }
      long rows = 0;
      while (batches != null && batches.next()) {
        rows += batches.get().numRows();
      }
      Arrays.fill(counts, rows);
      counted = true;
      return true;
    }

    @Override
    public InternalRow get() {
      return new GenericInternalRow(counts);
    }

    @Override
    public CustomTaskMetric[] currentMetricsValues() {
      return batches == null ? new CustomTaskMetric[0] : batches.currentMetricsValues();
    }

    @Override
    public void close() {
      if (batches != null) {
        batches.close();
      }
    }
  }
}
