package org.scantoken;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loading the library, and sharing a process with it. */
class ProcessTest {
  private static final Path CLASSES = Path.of("target/classes").toAbsolutePath();
  private static final Path TESTS = Path.of("target/test-classes").toAbsolutePath();
  private static final Path NATIVES =
      CLASSES.resolve("org/scantoken/native/linux-" + System.getProperty("os.arch"));
  private static final String BARE = CLASSES + File.pathSeparator + TESTS;
  private static final String FULL = System.getProperty("java.class.path");

  /** Spares a test the unpacking. */
  private static final String INSTALLED = "-Dscantoken.library.path=" + NATIVES;

  @TempDir Path folder;

  private String run(int status, List<String> command) throws Exception {
    Path log = folder.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    Process process = builder.start();
    try {
      assertTrue(process.waitFor(10, TimeUnit.MINUTES), "it hangs");
    } finally {
      process.destroyForcibly();
    }
    String output = Files.readString(log);
    assertEquals(status, process.exitValue(), output);
    return output;
  }

  private String probe(int status, String name, String classPath, String... flags)
      throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of(flags));
    command.addAll(List.of("-cp", classPath, Probe.class.getName(), name, folder.toString()));
    return run(status, command);
  }

  @Test
  void worksWithoutArrowOrWarningsAndLeavesNoFiles() throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    assertEquals(
        "rows 42\n", probe(0, "job", BARE, "-Xcheck:jni", "-Dscantoken.tmpdir=" + temporary));
    assertEquals(0, temporary.toFile().list().length);
  }

  @Test
  void loadsAsANamedModule() throws Exception {
    Path jar = folder.resolve("org.scantoken.jar");
    String glue = CLASSES.relativize(NATIVES.resolve("libscantoken_jni.so")).toString();
    List<String> files = new ArrayList<>(List.of(glue));
    Stream.of(CLASSES.resolve("org/scantoken").toFile().list())
        .filter(name -> name.endsWith(".class"))
        .forEach(name -> files.add("org/scantoken/" + name));
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (String file : files) {
        zip.putNextEntry(new ZipEntry(file));
        Files.copy(CLASSES.resolve(file), zip);
      }
    }
    String output =
        run(
            0,
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:+UseSerialGC",
                INSTALLED,
                "--enable-native-access=org.scantoken",
                "--patch-module=org.scantoken=" + TESTS,
                "-p",
                jar.toString(),
                "-m",
                "org.scantoken/" + Probe.class.getName(),
                "job",
                folder.toString()));
    assertEquals("rows 42\n", output);
  }

  @Test
  void eachClassLoaderLoadsItsOwnCopy() throws Exception {
    URL[] urls = {CLASSES.toUri().toURL(), TESTS.toUri().toURL()};
    ClassLoader platform = ClassLoader.getPlatformClassLoader();
    Thread thread = Thread.currentThread();
    ClassLoader context = thread.getContextClassLoader();
    thread.setContextClassLoader(platform);
    try (URLClassLoader first = new URLClassLoader(urls, platform);
        URLClassLoader second = new URLClassLoader(urls, platform)) {
      for (URLClassLoader loader : List.of(first, second, first)) {
        Method job = loader.loadClass(Probe.class.getName()).getMethod("job", Path.class);
        assertEquals(
            42L, job.invoke(null, Files.createTempDirectory(folder, "job").resolve("table")));
      }
    } finally {
      thread.setContextClassLoader(context);
    }
  }

  @Test
  void loadsAfterRocksDb() throws Exception {
    assertEquals("rocks 7\nrows 42\nrocks 7\n", probe(0, "rocksdb-first", FULL, INSTALLED));
  }

  @Test
  void loadsBeforeRocksDb() throws Exception {
    assertEquals("rows 42\nrocks 7\nrows 42\n", probe(0, "rocksdb-last", FULL, INSTALLED));
  }

  /** -Xcheck:jni reports a replaced handler of the JVM's, and the probe any other. */
  @Test
  void installsNoSignalHandler() throws Exception {
    assertEquals("rows 42\nsame\n", probe(0, "signals", BARE, INSTALLED, "-Xcheck:jni"));
  }

  @Test
  void exitsWithScannersOpen() throws Exception {
    assertEquals("rows 1\n", probe(0, "exit", BARE, INSTALLED));
  }

  @Test
  void missingLibrarySaysWhatToDo() throws Exception {
    Fixture.assertContains(
        probe(1, "job", BARE, "-Dscantoken.library.path=" + folder),
        "has no libscantoken.so.1. Set -Dscantoken.library.path");
    Fixture.assertContains(
        probe(1, "job", BARE, "-Dos.arch=other"), "Use one built for linux-other");
    Fixture.assertContains(
        probe(1, "job", BARE, "-Dscantoken.tmpdir=" + folder.resolve("none")),
        "set -Dscantoken.tmpdir");
  }

  @Test
  void oldOrBrokenLibrarySaysWhatToDo() throws Exception {
    Path library = Files.writeString(folder.resolve("libscantoken.so.1"), "not a library");
    String path = "-Dscantoken.library.path=" + folder;
    Fixture.assertContains(probe(1, "job", BARE, path), "or unset -Dscantoken.library.path");
    Path source =
        Files.writeString(
            folder.resolve("old.c"),
            """
        unsigned stk_version_number(void) { return 9000; }
        const char* stk_version(void) { return "0.9.0"; }
        """);
    run(
        0,
        List.of(
            "cc",
            "-shared",
            "-fPIC",
            "-Wl,--version-script=../../capi/exports.map",
            source.toString(),
            "-o",
            library.toString()));
    Fixture.assertContains(
        probe(1, "job", BARE, path),
        "is version 0.9.0, but this jar needs 1.0 or later. Upgrade it");
  }

  /**
   * The heap is fixed and small, and the smallest native leak would add 312 KiB in 10,000 tokens.
   */
  @Test
  @Tag("slow")
  void readingManyTokensLeaksNothing() throws Exception {
    List<String> lines =
        probe(
                0,
                "loop",
                FULL,
                INSTALLED,
                "-Xms24m",
                "-Xmx24m",
                "-XX:+AlwaysPreTouch",
                "--add-opens=java.base/java.nio=ALL-UNNAMED")
            .lines()
            .toList();
    String[] result = lines.get(lines.size() - 1).split(" ", -1);
    assertEquals("100000", result[0]);
    assertTrue(Long.parseLong(result[1]) < 128, "grew by " + result[1] + " KiB");
    assertEquals("0", result[2]);
  }
}
