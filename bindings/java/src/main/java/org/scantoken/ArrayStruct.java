package org.scantoken;

import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;

/** Reads the ArrowArray at an address in place, without a JNI call or a copy. */
final class ArrayStruct {
  private static final int LENGTH = 0;
  private static final int NULL_COUNT = 8;
  private static final int BUFFER_COUNT = 24;
  private static final int CHILD_COUNT = 32;
  private static final int BUFFERS = 40;
  private static final int CHILDREN = 48;
  private static final int DICTIONARY = 56;
  private static final int RELEASE = 64;

  private ArrayStruct() {}

  static boolean isEmpty(long array) {
    return MemoryUtil.getLong(array + RELEASE) == 0;
  }

  static long length(long array) {
    return MemoryUtil.getLong(array + LENGTH);
  }

  static long nullCount(long array) {
    return MemoryUtil.getLong(array + NULL_COUNT);
  }

  static int bufferCount(long array) {
    return (int) MemoryUtil.getLong(array + BUFFER_COUNT);
  }

  static long buffer(long array, int index) {
    return item(array + BUFFERS, index, bufferCount(array));
  }

  static long child(long array, int index) {
    return item(array + CHILDREN, index, (int) MemoryUtil.getLong(array + CHILD_COUNT));
  }

  static long dictionary(long array) {
    return MemoryUtil.getLong(array + DICTIONARY);
  }

  private static long item(long list, int index, int count) {
    return MemoryUtil.getLong(
        MemoryUtil.getLong(list) + (long) Objects.checkIndex(index, count) * Long.BYTES);
  }
}
