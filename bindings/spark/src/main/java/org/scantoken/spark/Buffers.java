package org.scantoken.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.unsafe.Platform;

/** Growing buffers off the heap, which are emptied and freed together. */
final class Buffers implements AutoCloseable {
  private final List<Buffer> all = new ArrayList<>();
  private long used;

  Buffer add() {
    Buffer buffer = new Buffer();
    all.add(buffer);
    return buffer;
  }

  long used() {
    return used;
  }

  void clear() {
    all.forEach(buffer -> buffer.size = 0);
    used = 0;
  }

  @Override
  public void close() {
    all.forEach(buffer -> Platform.freeMemory(buffer.address));
    all.clear();
  }

  final class Buffer {
    private long capacity = 64;
    private long address = Platform.allocateMemory(capacity);
    private long size;

    long address() {
      return address;
    }

    long size() {
      return size;
    }

    /** The address of that many more bytes, which is valid until the next call. */
    long extend(int bytes) {
      if (size + bytes > capacity) {
        long larger = Math.max(size + bytes, 2 * capacity);
        address = Platform.reallocateMemory(address, size, larger);
        capacity = larger;
      }
      size += bytes;
      used += bytes;
      return address + size - bytes;
    }

    /** Bits are added in order, so {@code index} is how many there are already. */
    void addBit(int index, boolean set) {
      if (index % Byte.SIZE == 0) {
        Platform.putByte(null, extend(1), (byte) 0);
      }
      if (set) {
        long last = address + size - 1;
        Platform.putByte(
            null, last, (byte) (Platform.getByte(null, last) | (1 << (index % Byte.SIZE))));
      }
    }

    void addInt(int value) {
      Platform.putInt(null, extend(Integer.BYTES), value);
    }

    void addLong(long value) {
      Platform.putLong(null, extend(Long.BYTES), value);
    }
  }
}
