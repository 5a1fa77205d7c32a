package org.scantoken;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * One batch, lent to Arrow's vectors as one allocation, like the body of an IPC message: its memory
 * is added up, accounted for, and handed out. Arrow's own importer accounts for each buffer apart,
 * which is slow, and leaks the whole batch if the allocator reaches its limit on the way.
 */
final class Loan implements AutoCloseable {
  private long array = Native.arrayNew();
  private long bufferBytes;
  private long bitmapBytes;
  private long bitmaps;
  private long bitmapsTaken;
  private ArrowBuf whole;

  /** The ArrowArray, which is empty at first. */
  long array() {
    return array;
  }

  void addBuffer(long bytes) {
    bufferBytes += bytes;
  }

  /** An Arrow Java vector needs a validity bitmap even if it has no nulls. */
  void addBitmap(long rows) {
    bitmapBytes += padded(rows);
  }

  void begin(BufferAllocator allocator) {
    bitmaps = MemoryUtil.allocateMemory(bitmapBytes);
    MemoryUtil.setMemory(bitmaps, bitmapBytes, (byte) -1);
    // The buffers lie apart, so the whole has no address.
    whole =
        allocator.wrapForeignAllocation(
            new ForeignAllocation(bufferBytes + bitmapBytes, 0) {
              @Override
              protected void release0() {
                free();
              }
            });
  }

  /** It holds no reference until a vector takes one. */
  ArrowBuf buffer(long address, long bytes) {
    return new ArrowBuf(whole.getReferenceManager(), null, bytes, address).writerIndex(bytes);
  }

  /** A bitmap with that many bits set. No two vectors share one, since a user may set a null. */
  ArrowBuf bitmap(long rows) {
    long bytes = (rows + 7) / Byte.SIZE;
    ArrowBuf bitmap = buffer(bitmaps + bitmapsTaken, bytes);
    bitmapsTaken += padded(rows);
    if (rows % Byte.SIZE != 0) {
      bitmap.setByte(bytes - 1, (1 << (rows % Byte.SIZE)) - 1);
    }
    return bitmap;
  }

  private static long padded(long rows) {
    return (rows + Long.SIZE - 1) / Long.SIZE * Long.BYTES;
  }

  /** The batch is freed once no vector uses it. */
  @Override
  public void close() {
    if (whole != null) {
      whole.close();
    } else {
      free();
    }
  }

  /** May run twice, since some versions of Arrow release an allocation that they refuse. */
  private void free() {
    if (array != 0) {
      Native.arrayFree(array);
      MemoryUtil.freeMemory(bitmaps);
      array = 0;
    }
  }
}
