package org.scantoken.spark;

import java.util.Arrays;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.scantoken.RawBatch;
import org.scantoken.RawSchema;
import org.scantoken.Scanner;
import org.scantoken.Token;

/** Reads one token. A batch is valid until the next call, as with Spark's own readers. */
final class BatchReader implements PartitionReader<ColumnarBatch> {
  private final Readers settings;
  private final KillWatch watch = new KillWatch();
  private final NativeVector[] vectors;
  private final ColumnarBatch view;
  private final Scanner scanner;
  private RawBatch batch;

  /** Set on closing, after which Spark may still ask. */
  private CustomTaskMetric[] finalMetrics;

  BatchReader(Readers settings, Token token) {
    this.settings = settings;
    RawSchema schema = token.schema();
    vectors = NativeVector.fieldsOf(Types.toSpark(schema), schema);
    view =
        new ColumnarBatch(
            Arrays.copyOf(vectors, vectors.length - (settings.insertsOnly() ? 2 : 0)));
    scanner =
        settings
            .advice()
            .on(() -> settings.environment().executorClient().open(token, watch.cancel()));
  }

  @Override
  public boolean next() {
    release();
    batch = settings.advice().on(scanner::next);
    if (batch == null) {
      return false;
    }
    NativeVector.point(vectors, batch.columns());
    view.setNumRows(batch.rowCount());
    if (settings.insertsOnly()) {
      checkInserts(vectors[vectors.length - 2], vectors[vectors.length - 1]);
    }
    return true;
  }

  private void checkInserts(NativeVector changes, NativeVector versions) {
    for (int row = 0; row < view.numRows(); row++) {
      if (!changes.getUTF8String(row).equals(ChangeWriter.INSERT)) {
        throw new IllegalStateException(
            "version "
                + versions.getLong(row)
                + " updates or deletes rows, which a stream of plain rows cannot express; read with option(\"changes\", true)");
      }
    }
  }

  @Override
  public ColumnarBatch get() {
    return view;
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return finalMetrics != null ? finalMetrics : ScanTokenMetric.valuesOf(scanner.counters());
  }

  private void release() {
    if (batch != null) {
      batch.close();
      batch = null;
    }
  }

  @Override
  public void close() {
    finalMetrics = currentMetricsValues();
    release();
    scanner.close();
    watch.close();
  }
}
