package org.scantoken.spark;

import java.io.File;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.scantoken.Client;
import org.scantoken.ScanTokenException;
import org.scantoken.TableConfig;

/**
 * A catalog without a store of its own. A table's name is its path or URI, or else leads to its
 * folder from the option {@code warehouse}.
 */
public final class ScanTokenCatalog implements TableCatalog {
  private String name;
  private String warehouse;

  /** Spark makes one for each name in spark.sql.catalog. */
  public ScanTokenCatalog() {}

  @Override
  public void initialize(String catalogName, CaseInsensitiveStringMap options) {
    name = catalogName;
    warehouse = options.get("warehouse");
  }

  @Override
  public String name() {
    return name;
  }

  private String path(Identifier table) {
    if (table.namespace().length == 0
        && (table.name().startsWith("/") || table.name().contains(":/"))) {
      return table.name();
    }
    return folder(table.namespace()) + "/" + checked(table.name());
  }

  private String folder(String[] namespace) {
    if (warehouse == null) {
      throw new IllegalArgumentException(
          "name a table by its absolute path, as in "
              + name
              + ".`/data/t`, or set spark.sql.catalog."
              + name
              + ".warehouse");
    }
    return warehouse
        + Arrays.stream(namespace).map(part -> "/" + checked(part)).collect(Collectors.joining());
  }

  private static String checked(String part) {
    if (part.isEmpty() || part.startsWith(".") || part.contains("/") || part.contains("%")) {
      throw new IllegalArgumentException("'" + part + "' cannot name a folder of the warehouse");
    }
    return part;
  }

  private static Client client() {
    return Environment.ofActiveSession().driverClient();
  }

  private org.scantoken.Table openTablets(Identifier table) {
    return client().openTable(path(table), new TableConfig().format("tablets"));
  }

  /** Lists the tablets tables, since any folder might pass for a table of files. */
  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    String folder = folder(namespace);
    if (folder.contains(":/") && !folder.startsWith("file:")) {
      throw new UnsupportedOperationException("only a warehouse on a file system can be listed");
    }
    String[] names =
        (folder.startsWith("file:") ? new File(URI.create(folder)) : new File(folder)).list();
    if (names == null) {
      throw new NoSuchNamespaceException(namespace);
    }
    return Arrays.stream(names)
        .sorted()
        .map(each -> Identifier.of(namespace, each))
        .filter(this::isTablets)
        .toArray(Identifier[]::new);
  }

  private boolean isTablets(Identifier table) {
    try {
      openTablets(table).close();
      return true;
    } catch (ScanTokenException.NotFound | IllegalArgumentException e) {
      return false;
    }
  }

  @Override
  public Table loadTable(Identifier table) throws NoSuchTableException {
    try {
      return SparkTable.inCatalog(path(table), Map.of());
    } catch (ScanTokenException.NotFound e) {
      throw new NoSuchTableException(table);
    }
  }

  @Override
  public Table loadTable(Identifier table, String version) throws NoSuchTableException {
    try {
      return SparkTable.inCatalog(path(table), Map.of("snapshot", version));
    } catch (ScanTokenException.NotFound e) {
      loadTable(table); // Tells a missing table from a missing version.
      throw e;
    }
  }

  @Override
  public Table loadTable(Identifier table, long micros) throws NoSuchTableException {
    return loadTable(table, Instant.EPOCH.plus(micros, ChronoUnit.MICROS).toString());
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 4.0 has no later form, and later ones call this.
  public Table createTable(
      Identifier table, Column[] columns, Transform[] partitions, Map<String, String> properties)
      throws TableAlreadyExistsException {
    try {
      client().createTable(path(table), Specs.table(columns, partitions, properties)).close();
    } catch (ScanTokenException.AlreadyExists e) {
      throw new TableAlreadyExistsException(table);
    }
    return SparkTable.inCatalog(path(table), Map.of());
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) throws NoSuchTableException {
    try (org.scantoken.Table opened = client().openTable(path(table))) {
      opened.alter(Specs.changes(changes));
    }
    return loadTable(table);
  }

  @Override
  public boolean dropTable(Identifier table) {
    try (org.scantoken.Table opened = client().openTable(path(table))) {
      opened.drop();
      return true;
    } catch (ScanTokenException.NotFound e) {
      return false;
    }
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw new UnsupportedOperationException(
        "a table's name is its path; copy it with CREATE TABLE AS SELECT");
  }
}
