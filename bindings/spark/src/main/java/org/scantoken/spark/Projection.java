package org.scantoken.spark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.scantoken.Filter;

/** Columns as Spark sees them, and their names for the library. */
record Projection(StructType schema, List<String> names) {
  static final Projection NONE = new Projection(new StructType(), List.of());

  /** The part of {@code all} that covers {@code wanted}. Lists and maps stay whole. */
  static Projection of(StructType all, StructType wanted) {
    List<String> names = new ArrayList<>();
    return new Projection(prune(all, wanted, "", names), names);
  }

  private static StructType prune(
      StructType all, StructType wanted, String prefix, List<String> names) {
    Map<String, DataType> wantedTypes = new HashMap<>();
    for (StructField field : wanted.fields()) {
      wantedTypes.put(field.name(), field.dataType());
    }
    List<StructField> kept = new ArrayList<>();
    for (StructField field : all.fields()) {
      DataType part = wantedTypes.get(field.name());
      String name = prefix + Filter.quote(field.name());
      if (field.dataType() instanceof StructType whole
          && part instanceof StructType some
          && whole.length() > 0) {
        StructType pruned = prune(whole, some.length() > 0 ? some : whole, name + ".", names);
        kept.add(DataTypes.createStructField(field.name(), pruned, field.nullable()));
      } else if (part != null) {
        kept.add(field);
        names.add(name);
      }
    }
    return new StructType(kept.toArray(StructField[]::new));
  }
}
