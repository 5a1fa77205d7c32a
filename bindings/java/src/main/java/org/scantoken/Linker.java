package org.scantoken;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Unpacks the jar's native libraries and loads them. */
final class Linker {
  static final String PATH_PROPERTY = "scantoken.library.path";
  private static final String TMPDIR_PROPERTY = "scantoken.tmpdir";
  static final String CORE = "libscantoken.so.1";
  private static final String GLUE = "libscantoken_jni.so";
  private static final String PLATFORM =
      System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-" + System.getProperty("os.arch");

  private Linker() {}

  static void link() {
    Path parent =
        Path.of(System.getProperty(TMPDIR_PROPERTY, System.getProperty("java.io.tmpdir")));
    String elsewhere = "set -D" + TMPDIR_PROPERTY + " to a folder that is writable and not noexec";
    try {
      Path folder = Files.createTempDirectory(parent.toAbsolutePath(), "scantoken-");
      try {
        unpack(folder);
        try {
          System.load(folder.resolve(GLUE).toString());
        } catch (UnsatisfiedLinkError e) {
          throw failure(
              e.getMessage()
                  + ". If a symbol or version is missing, upgrade the library that lacks it or unset -D"
                  + PATH_PROPERTY
                  + "; otherwise "
                  + elsewhere,
              e);
        }
      } finally {
        // Loaded files stay mapped, so nothing is left behind however the process ends.
        delete(folder);
      }
    } catch (IOException e) {
      throw failure("cannot unpack it in " + parent + " (" + e + "); " + elsewhere, e);
    }
  }

  private static void unpack(Path folder) throws IOException {
    List<String> names = List.of(GLUE);
    String override = System.getProperty(PATH_PROPERTY, "");
    if (override.isEmpty()) {
      try (InputStream list = resource("files.txt")) {
        names = Utf8.decode(list.readAllBytes()).lines().toList();
      }
    } else {
      Path installed = Path.of(override).toAbsolutePath();
      if (!Files.isRegularFile(installed.resolve(CORE))) {
        throw failure(
            installed
                + " has no "
                + CORE
                + ". Set -D"
                + PATH_PROPERTY
                + " to the lib folder of an installation, or unset it to use the jar's own copy",
            null);
      }
      for (String name : List.of(CORE, "scantoken")) {
        Files.createSymbolicLink(folder.resolve(name), installed.resolve(name));
      }
    }
    for (String name : names) {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      try (InputStream bytes = resource(name)) {
        Files.copy(bytes, file);
      }
    }
  }

  // Through this class, since the system and context loaders may not see the jar.
  private static InputStream resource(String name) {
    String path = "/org/scantoken/native/" + PLATFORM + "/" + name;
    InputStream bytes = Library.class.getResourceAsStream(path);
    if (bytes == null) {
      throw failure(
          "this jar lacks "
              + path
              + ". Use one built for "
              + PLATFORM
              + " by './dev package', and keep org/scantoken/native when you repack it",
          null);
    }
    return bytes;
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      // A network file system may refuse while the files are mapped.
      List<Path> left =
          paths
              .sorted(Comparator.reverseOrder())
              .filter(path -> !path.toFile().delete())
              .sorted()
              .toList();
      left.forEach(path -> path.toFile().deleteOnExit());
    }
  }

  static UnsatisfiedLinkError failure(String message, Throwable cause) {
    UnsatisfiedLinkError error =
        new UnsatisfiedLinkError("cannot load scantoken's native library: " + message);
    error.initCause(cause);
    return error;
  }
}
