package org.scantoken;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A process's environment: where tables are opened and tokens are read. Share one among threads.
 */
public final class Client implements AutoCloseable {
  private final Handle handle;

  /** With the defaults. */
  public Client() {
    this(new ClientConfig());
  }

  /** With options. */
  public Client(ClientConfig config) {
    try (Scope call = new Scope()) {
      handle = Handle.of("client", Native.clientNew(config.export(call)), Native::clientFree);
    }
  }

  /**
   * Opens the table at a path or URI. A table of files is the files that it has now; a tablets
   * table follows later commits.
   */
  public Table openTable(String uri) {
    return openTable(uri, new TableConfig());
  }

  /** The same, with options. */
  public Table openTable(String uri, TableConfig config) {
    return openTable(uri, config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Table openTable(String uri, TableConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      return new Table(
          Native.tableOpen(
              handle.share(call),
              call.text(uri),
              config.export(call),
              config.exportSchema(call),
              handle.cancel(call, cancel)));
    }
  }

  /** Makes an empty table from a JSON spec. */
  public Table createTable(String uri, String spec) {
    return createTable(uri, spec, new CreateConfig());
  }

  /** The same, with options. */
  public Table createTable(String uri, String spec, CreateConfig config) {
    return createTable(uri, spec, config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Table createTable(String uri, String spec, CreateConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      return new Table(
          Native.tableCreate(
              handle.share(call),
              call.text(uri),
              call.text(spec),
              config.export(call),
              handle.cancel(call, cancel)));
    }
  }

  /** Starts to read a token. */
  public Scanner open(Token token) {
    return open(token, new Cancel());
  }

  /** The same; {@code cancel} also stops every later read. */
  public Scanner open(Token token, Cancel cancel) {
    try (Scope call = new Scope()) {
      long client = handle.share(call);
      long parsed = token.export(call);
      return new Scanner(
          handle.outliving(
              "scanner",
              cancel,
              stop -> Native.scannerOpen(client, parsed, stop),
              Native::scannerFree));
    }
  }

  /**
   * Cuts a token into disjoint tokens of near-equal size that together equal it. One that has a
   * limit or is too small gives itself.
   */
  public List<Token> split(Token token, SplitConfig config) {
    return split(token, config, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public List<Token> split(Token token, SplitConfig config, Cancel cancel) {
    try (Scope call = new Scope()) {
      long list =
          call.own(
              Native.tokenSplit(
                  handle.share(call),
                  token.export(call),
                  config.export(call),
                  handle.cancel(call, cancel)),
              Native::tokenListFree);
      return IntStream.range(0, Native.tokenListCount(list))
          .mapToObj(i -> Token.take(Native.tokenListGet(list, i)))
          .toList();
    }
  }

  /** The token with one more filter, or nothing if no row can match. */
  public Optional<Token> narrow(Token token, Filter filter) {
    return narrow(token, filter, new Cancel());
  }

  /** The same, until {@code cancel} stops it. */
  public Optional<Token> narrow(Token token, Filter filter, Cancel cancel) {
    try (Scope call = new Scope()) {
      return Token.takeIfAny(
          Native.tokenNarrow(
              handle.share(call),
              token.export(call),
              filter.export(call),
              handle.cancel(call, cancel)));
    }
  }

  @Override
  public void close() {
    handle.close();
  }
}
