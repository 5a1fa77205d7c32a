package org.scantoken.spark;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSession;
import org.scantoken.Client;
import org.scantoken.ClientConfig;
import scala.jdk.javaapi.CollectionConverters;

/** The client options in Spark's configuration. They may hold credentials, so none is printed. */
final class Environment implements Serializable {
  static final String PREFIX = "spark.scantoken.";
  private static final long serialVersionUID = 1;
  private static final String EXECUTOR = "executor.";
  private static final List<String> LISTS = List.of("allow_root", "remap");
  private static final int MOST_CLIENTS = 16;

  /** Tasks share a client, and with it connections and the memory limit. */
  private static final Map<Map<String, String>, Client> CLIENTS = new HashMap<>();

  private final TreeMap<String, String> driver = new TreeMap<>();
  private final TreeMap<String, String> executor = new TreeMap<>();

  private Environment() {}

  static Environment ofActiveSession() {
    Environment environment = new Environment();
    CollectionConverters.asJava(SparkSession.active().conf().getAll()).forEach(environment::add);
    environment.driver.forEach(environment.executor::putIfAbsent);
    return environment;
  }

  private void add(String key, String value) {
    if (key.startsWith(PREFIX + EXECUTOR)) {
      executor.put(key.substring(PREFIX.length() + EXECUTOR.length()), value);
    } else if (key.startsWith(PREFIX)) {
      driver.put(key.substring(PREFIX.length()), value);
    }
  }

  Client driverClient() {
    return client(driver);
  }

  Client executorClient() {
    Map<String, String> options = new TreeMap<>(executor);
    options.putIfAbsent("host", SparkEnv.get().blockManager().blockManagerId().host());
    return client(options);
  }

  private static synchronized Client client(Map<String, String> options) {
    if (CLIENTS.size() >= MOST_CLIENTS && !CLIENTS.containsKey(options)) {
      // Not closed, since tasks may be using them: the collector frees them.
      CLIENTS.clear();
    }
    return CLIENTS.computeIfAbsent(options, Environment::newClient);
  }

  private static Client newClient(Map<String, String> options) {
    ClientConfig config = new ClientConfig();
    for (Map.Entry<String, String> option : options.entrySet()) {
      String value = option.getValue();
      for (String item : LISTS.contains(option.getKey()) ? Options.items(value) : List.of(value)) {
        config = config.option(option.getKey(), item);
      }
    }
    return new Client(config);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Environment that
        && driver.equals(that.driver)
        && executor.equals(that.executor);
  }

  @Override
  public int hashCode() {
    return executor.keySet().hashCode();
  }
}
