package org.scantoken.spark;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;

/** Turns SQL's definitions into the library's JSON. */
final class Specs {
  private static final List<String> JSON_PROPERTIES = List.of("range", "nodes", "replicas");
  private static final List<String> OTHER_PROPERTIES = List.of("primary_key", "provider", "owner");

  private Specs() {}

  static String table(Column[] columns, Transform[] partitions, Map<String, String> properties) {
    if (!properties.containsKey("primary_key")) {
      throw new IllegalArgumentException(
          "a table needs a key: add TBLPROPERTIES ('primary_key' = 'a, b')");
    }
    if (!properties.getOrDefault("provider", "scantoken").equalsIgnoreCase("scantoken")) {
      throw new IllegalArgumentException("this catalog makes only tables USING scantoken");
    }
    List<String> key = Options.items(properties.get("primary_key"));
    ObjectNode spec = Json.object();
    key.forEach(spec.putArray("primary_key")::add);
    ArrayNode list = spec.putArray("columns");
    for (Column column : columns) {
      list.addObject()
          .put("name", column.name())
          .put("type", Types.toSpec(column.dataType(), column.name()))
          .put(
              "nullable",
              column.nullable() && key.stream().noneMatch(column.name()::equalsIgnoreCase));
    }
    Arrays.stream(partitions).map(Specs::hash).forEach(spec.putArray("hash")::add);
    properties.forEach(
        (name, value) -> {
          if (JSON_PROPERTIES.contains(name)) {
            Json.parse(value, "the property '" + name + "'");
            // As it was written, since parsing may round a decimal bound.
            spec.putRawValue(name, new RawValue(value));
          } else if (!OTHER_PROPERTIES.contains(name)) {
            throw new IllegalArgumentException(
                "a table cannot keep '"
                    + name
                    + "'; its properties are primary_key, range, nodes and replicas");
          }
        });
    return spec.toString();
  }

  private static ObjectNode hash(Transform transform) {
    if (!transform.name().equals("bucket")) {
      throw new IllegalArgumentException(
          "cannot partition by "
              + transform.describe()
              + "; use bucket(N, columns), or the property 'range'");
    }
    ObjectNode dimension = Json.object();
    ArrayNode columns = dimension.putArray("columns");
    for (Expression argument : transform.arguments()) {
      if (argument instanceof NamedReference column) {
        columns.add(topLevel(column.fieldNames()));
      } else if (argument instanceof Literal<?> count && count.value() instanceof Number buckets) {
        dimension.put("buckets", buckets.longValue());
      }
    }
    return dimension;
  }

  static String changes(TableChange... changes) {
    ArrayNode list = Json.array();
    for (TableChange change : changes) {
      ObjectNode action = list.addObject();
      if (change instanceof TableChange.AddColumn add
          && add.isNullable()
          && add.position() == null
          && add.defaultValue() == null) {
        String name = topLevel(add.fieldNames());
        action
            .put("action", "add-column")
            .put("name", name)
            .put("type", Types.toSpec(add.dataType(), name));
      } else if (change instanceof TableChange.DeleteColumn drop) {
        action.put("action", "drop-column").put("name", topLevel(drop.fieldNames()));
      } else if (change instanceof TableChange.RenameColumn rename) {
        action
            .put("action", "rename-column")
            .put("name", topLevel(rename.fieldNames()))
            .put("new_name", rename.newName());
      } else {
        throw new UnsupportedOperationException(
            "ALTER TABLE can drop or rename a column, or add a nullable one at the end");
      }
    }
    return list.toString();
  }

  private static String topLevel(String[] path) {
    if (path.length != 1) {
      throw new UnsupportedOperationException(
          "'" + String.join(".", path) + "' is a nested field; name a whole column");
    }
    return path[0];
  }
}
