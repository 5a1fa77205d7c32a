package org.scantoken;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Text crosses JNI as standard UTF-8, since JNI's own form mangles what lies beyond U+FFFF. */
final class Utf8 {
  private Utf8() {}

  static byte[] encode(String text) {
    return checked(text).getBytes(UTF_8);
  }

  /** Refuses half a surrogate pair, which {@link String#getBytes} would turn into a "?". */
  static String checked(String text) {
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        throw new ScanTokenException.InvalidArgument(
            "text has an unpaired surrogate at index " + at);
      }
      at += Character.charCount(point);
    }
    return text;
  }

  static String decode(byte[] bytes) {
    return new String(bytes, UTF_8);
  }
}
