package org.scantoken;

import java.time.Duration;

/** A process's environment, none of which enters a token. */
public final class ClientConfig extends Config<ClientConfig> {
  private static final long serialVersionUID = 1;

  /** The defaults. */
  public ClientConfig() {}

  /** This process's host, for reading the closest replica. */
  public ClientConfig host(String name) {
    return option("host", name);
  }

  /** This process's location, such as "/rack1". */
  public ClientConfig location(String path) {
    return option("location", path);
  }

  /** Adds a folder or S3 prefix. Given any, nothing outside them is opened. */
  public ClientConfig allowRoot(String uri) {
    return option("allow_root", uri);
  }

  /** What a token places under {@code from} is found under {@code to} here. */
  public ClientConfig remap(String from, String to) {
    return option("remap", from + "=" + to);
  }

  /** Caps the batches and buffers that are alive at once. */
  public ClientConfig memoryLimit(long bytes) {
    return option("memory_limit", String.valueOf(bytes));
  }

  /** For planning and upkeep. A scanner always uses only the calling thread. */
  public ClientConfig threads(int count) {
    return option("threads", String.valueOf(count));
  }

  /** The URL of an S3-compatible service. */
  public ClientConfig s3Endpoint(String url) {
    return option("s3.endpoint", url);
  }

  /** The region of the buckets. */
  public ClientConfig s3Region(String region) {
    return option("s3.region", region);
  }

  /** In place of the usual AWS credential chain. They are serialized with this config. */
  public ClientConfig s3Keys(String accessKey, String secretKey) {
    return option("s3.access_key", accessKey).option("s3.secret_key", secretKey);
  }

  /** Goes with temporary keys. */
  public ClientConfig s3SessionToken(String token) {
    return option("s3.session_token", token);
  }

  /** Sends no credentials. */
  public ClientConfig s3Anonymous(boolean anonymous) {
    return option("s3.anonymous", String.valueOf(anonymous));
  }

  /** How often a failed request is repeated. */
  public ClientConfig s3Retries(int count) {
    return option("s3.retries", String.valueOf(count));
  }

  /** How long a request may stall. */
  public ClientConfig s3Timeout(Duration timeout) {
    return option("s3.timeout", text(timeout));
  }
}
