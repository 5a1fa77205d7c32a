package org.scantoken;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The native library, which is loaded on first use.
 *
 * <p>Each class loader unpacks the jar's copy into a new private folder, loads it and deletes the
 * folder. The system property {@code scantoken.tmpdir} says where to unpack, and {@code
 * scantoken.library.path} names a folder whose {@code libscantoken.so.1} replaces the jar's.
 */
public final class Library {
  private static volatile boolean ready;
  private static boolean linked;

  private Library() {}

  /** The version of the loaded library, such as "1.0.0". */
  public static String version() {
    load();
    return Utf8.decode(Native.version());
  }

  /** The names of the counters that {@link Scanner#counters} reports. */
  public static List<String> counterNames() {
    load();
    return IntStream.range(0, Native.counterCount())
        .mapToObj(i -> Utf8.decode(Native.counterName(i)))
        .toList();
  }

  /**
   * Loads the library now, unless that is done.
   *
   * @throws UnsatisfiedLinkError if it is missing or too old, with what to do about it
   */
  public static void load() {
    if (!ready) {
      loadOnce();
    }
  }

  // Not a static initializer, whose error only the first caller would see.
  private static synchronized void loadOnce() {
    if (!linked) {
      Linker.link();
      linked = true;
    }
    int needed = Native.headerVersionNumber();
    if (Native.versionNumber() / 1000 < needed / 1000) {
      throw Linker.failure(
          String.format(
              Locale.ROOT,
              "the %s in this process is version %s, but this jar needs %d.%d or later. Upgrade it, or unset -D%s and LD_LIBRARY_PATH to use the jar's own copy",
              Linker.CORE,
              Utf8.decode(Native.version()),
              needed / 1_000_000,
              needed / 1000 % 1000,
              Linker.PATH_PROPERTY),
          null);
    }
    ready = true;
  }
}
