package org.scantoken;

import java.util.function.ToLongFunction;

/** A copy of an Arrow array, as the list of {@link Filter#in(String, Values)}. */
public final class Values implements AutoCloseable {
  final Handle handle = newHandle();

  Values(ToLongFunction<Scope> schema, ToLongFunction<Scope> array) {
    try (Scope call = new Scope()) {
      Native.valuesAddArray(handle.share(call), schema.applyAsLong(call), array.applyAsLong(call));
    } catch (RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  private static Handle newHandle() {
    Library.load();
    return Handle.of("list of values", Native.valuesNew(), Native::valuesFree);
  }

  /** Copies every row of {@code array}. */
  public static Values of(RawSchema type, RawArray array) {
    return new Values(type::export, array::export);
  }

  @Override
  public void close() {
    handle.close();
  }
}
