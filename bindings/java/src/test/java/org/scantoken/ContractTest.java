package org.scantoken;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The binding against the C header, and the README against the example. */
class ContractTest {
  private static List<MatchResult> find(String regex, String file) throws IOException {
    return Pattern.compile(regex, Pattern.DOTALL)
        .matcher(Files.readString(Path.of(file)))
        .results()
        .toList();
  }

  @Test
  void everyFunctionOfTheHeaderIsBound() throws IOException {
    Set<String> unbound = new TreeSet<>();
    find("STK_API [^(;]* (stk_\\w+)\\(", "../../capi/include/scantoken/scantoken.h")
        .forEach(match -> unbound.add(match.group(1)));
    for (File source : new File("src/main/c").listFiles()) {
      find("stk_\\w+", source.getPath()).forEach(match -> unbound.remove(match.group()));
    }
    // The failing call returns the same number.
    assertEquals(Set.of("stk_error_status"), unbound);
  }

  @ParameterizedTest
  @EnumSource(Status.class)
  void statusHasTheLibrarysNameAndItsOwnException(Status status) {
    Library.load();
    assertEquals(status.name(), Utf8.decode(Native.statusName(status.code())));
    ScanTokenException error = ScanTokenException.of(status.code(), "why");
    assertEquals(status, error.status());
    String type = status == Status.UNKNOWN ? "ScanTokenException" : status.name().replace("_", "");
    assertTrue(type.equalsIgnoreCase(error.getClass().getSimpleName()));
  }

  @Test
  void statusOfANewerLibraryIsAFailureWithItsNumber() {
    Library.load();
    int next = Status.values().length;
    assertEquals("UNKNOWN", Utf8.decode(Native.statusName(next)));
    ScanTokenException error =
        assertThrows(ScanTokenException.class, () -> Native.fail(next, new byte[0]));
    assertEquals(next, error.code());
    assertFalse(error.status().isRetryable());
  }

  @Test
  void jarHasTheLibrarysVersion() throws IOException {
    assertEquals(Library.version(), find("<version>(.*?)</version>", "pom.xml").get(0).group(1));
  }

  @Test
  void readmeQuotesTheExample() throws IOException {
    String quote = find("```java\n(.*?)```", "README.md").get(0).group(1);
    String example = Files.readString(Path.of("example/src/main/java/example/Example.java"));
    Fixture.assertContains(example.replaceAll("(?m)^  ", ""), quote);
  }
}
