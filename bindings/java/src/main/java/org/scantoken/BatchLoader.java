package org.scantoken;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BufferLayout;
import org.apache.arrow.vector.BufferLayout.BufferType;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Lends a batch's buffers to Arrow's vectors, and closes the batch when the last is given back.
 * Arrow's own importer leaks the whole batch if the allocator reaches its limit on the way.
 */
final class BatchLoader implements AutoCloseable {
  private final RawBatch batch;
  private final BufferAllocator allocator;
  private final DictionaryProvider dictionaries;
  private final AtomicInteger users = new AtomicInteger(1);

  BatchLoader(RawBatch batch, BufferAllocator allocator, DictionaryProvider dictionaries) {
    this.batch = batch;
    this.allocator = allocator;
    this.dictionaries = dictionaries;
  }

  void load(VectorSchemaRoot root) {
    load(root.getFieldVectors(), batch.columns());
    root.setRowCount(batch.rows());
  }

  private void load(List<FieldVector> vectors, List<RawArray> arrays) {
    for (int i = 0; i < vectors.size(); i++) {
      load(vectors.get(i), arrays.get(i));
    }
  }

  private void load(FieldVector vector, RawArray array) {
    Field field = vector.getField();
    load(vector.getChildrenFromFields(), array.children());
    if (array.dictionary() != null) {
      load(dictionaries.lookup(field.getDictionary().getId()).getVector(), array.dictionary());
    }
    long[] sizes =
        vector instanceof BaseVariableWidthViewVector
            ? viewSizes(array)
            : sizes(field.getType(), array);
    List<ArrowBuf> buffers = new ArrayList<>(sizes.length);
    try {
      for (int i = 0; i < sizes.length; i++) {
        buffers.add(lend(array.bufferAddress(i), sizes[i]));
      }
      vector.loadFieldBuffers(new ArrowFieldNode(array.length(), array.nullCount()), buffers);
    } finally {
      buffers.forEach(ArrowBuf::close);
    }
  }

  private static long[] sizes(ArrowType type, RawArray array) {
    List<BufferLayout> layouts = TypeLayout.getTypeLayout(type).getBufferLayouts();
    boolean hasEndOffset =
        layouts.stream()
            .noneMatch(
                layout ->
                    layout.getType() == BufferType.SIZE || layout.getType() == BufferType.TYPE);
    long[] sizes = new long[layouts.size()];
    for (int i = 0; i < sizes.length; i++) {
      BufferLayout layout = layouts.get(i);
      if (layout.getType() == BufferType.DATA
          && i > 0
          && layouts.get(i - 1).getType() == BufferType.OFFSET) {
        sizes[i] = endOffset(array, i - 1, layouts.get(i - 1).getTypeBitWidth());
      } else {
        long slots =
            array.length() + (hasEndOffset && layout.getType() == BufferType.OFFSET ? 1 : 0);
        sizes[i] = (slots * layout.getTypeBitWidth() + 7) / Byte.SIZE;
      }
    }
    return sizes;
  }

  private static long endOffset(RawArray array, int buffer, int bits) {
    if (array.length() == 0) {
      return 0;
    }
    long address = array.bufferAddress(buffer) + array.length() * (bits / Byte.SIZE);
    return bits == Integer.SIZE ? MemoryUtil.getInt(address) : MemoryUtil.getLong(address);
  }

  /** Validity, views and the data buffers, whose sizes are in one more buffer at the end. */
  private static long[] viewSizes(RawArray array) {
    long[] sizes = new long[array.bufferCount() - 1];
    sizes[0] = (array.length() + 7) / Byte.SIZE;
    sizes[1] = array.length() * BaseVariableWidthViewVector.ELEMENT_SIZE;
    for (int i = 2; i < sizes.length; i++) {
      sizes[i] = MemoryUtil.getLong(array.bufferAddress(sizes.length) + (i - 2L) * Long.BYTES);
    }
    return sizes;
  }

  private ArrowBuf lend(long address, long size) {
    if (address == 0 || size == 0) {
      return allocator.getEmpty();
    }
    Loan loan = new Loan(size, address);
    ArrowBuf buffer = allocator.wrapForeignAllocation(loan);
    loan.begin();
    return buffer.writerIndex(size);
  }

  @Override
  public void close() {
    if (users.decrementAndGet() == 0) {
      batch.close();
    }
  }

  /** Counts only once it is accepted, since some versions of Arrow release one that they refuse. */
  private final class Loan extends ForeignAllocation {
    private volatile boolean begun;

    Loan(long size, long address) {
      super(size, address);
    }

    void begin() {
      users.incrementAndGet();
      begun = true;
    }

    @Override
    protected void release0() {
      if (begun) {
        close();
      }
    }
  }
}
