package org.scantoken.spark;

import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The data source "scantoken", which reads and writes the table at a path. */
public final class ScanTokenSource implements TableProvider, DataSourceRegister {
  /** Spark asks for the schema and then for the table, and opening may read every footer. */
  private SparkTable inferred;

  /** Spark makes one for each use. */
  public ScanTokenSource() {}

  @Override
  public String shortName() {
    return "scantoken";
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    inferred = SparkTable.atPath(new Options(options));
    return inferred.schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    SparkTable table = inferred;
    inferred = null;
    return table != null ? table : SparkTable.atPath(new Options(options));
  }
}
