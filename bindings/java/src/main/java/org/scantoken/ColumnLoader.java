package org.scantoken;

import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BufferLayout;
import org.apache.arrow.vector.BufferLayout.BufferType;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;

/**
 * Points one vector, and those below it, at the buffers of each batch. Arrow's C structs do not
 * give the sizes of buffers, so they follow from the type's layout.
 */
final class ColumnLoader {
  private final FieldVector vector;
  private final ColumnLoader[] children;
  private final ColumnLoader dictionary;
  private final boolean isView;
  private final BufferLayout[] layouts;
  private final boolean hasValidity;
  private final boolean hasEndOffset;
  private long[] sizes;
  private List<ArrowBuf> buffers;
  private ArrowFieldNode node = new ArrowFieldNode(0, 0);

  private ColumnLoader(FieldVector vector, DictionaryProvider dictionaries) {
    this.vector = vector;
    children = of(vector.getChildrenFromFields(), dictionaries);
    DictionaryEncoding encoding = vector.getField().getDictionary();
    dictionary =
        encoding == null
            ? null
            : new ColumnLoader(dictionaries.lookup(encoding.getId()).getVector(), dictionaries);
    isView = vector instanceof BaseVariableWidthViewVector;
    TypeLayout layout = TypeLayout.getTypeLayout(vector.getField().getType());
    layouts = layout.getBufferLayouts().toArray(BufferLayout[]::new);
    List<BufferType> types = layout.getBufferTypes();
    hasValidity = types.contains(BufferType.VALIDITY);
    hasEndOffset = !types.contains(BufferType.SIZE) && !types.contains(BufferType.TYPE);
    resize(layouts.length);
  }

  static ColumnLoader[] of(List<FieldVector> vectors, DictionaryProvider dictionaries) {
    ColumnLoader[] loaders = new ColumnLoader[vectors.size()];
    for (int i = 0; i < loaders.length; i++) {
      loaders[i] = new ColumnLoader(vectors.get(i), dictionaries);
    }
    return loaders;
  }

  private void resize(int count) {
    sizes = new long[count];
    buffers = Arrays.asList(new ArrowBuf[count]);
  }

  /** Adds what the array needs to a loan that has not begun. */
  void measure(long array, Loan loan) {
    for (int i = 0; i < children.length; i++) {
      children[i].measure(ArrayStruct.child(array, i), loan);
    }
    if (dictionary != null) {
      dictionary.measure(ArrayStruct.dictionary(array), loan);
    }
    if (isView) {
      resize(ArrayStruct.bufferCount(array) - 1);
    }
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] =
          ArrayStruct.buffer(array, i) == 0 ? 0 : isView ? viewSize(array, i) : size(array, i);
      loan.addBuffer(sizes[i]);
    }
    if (lacksBitmap()) {
      loan.addBitmap(ArrayStruct.length(array));
    }
  }

  /** Loads the array that was last measured. */
  void load(long array, Loan loan) {
    for (int i = 0; i < children.length; i++) {
      children[i].load(ArrayStruct.child(array, i), loan);
    }
    if (dictionary != null) {
      dictionary.load(ArrayStruct.dictionary(array), loan);
    }
    long length = ArrayStruct.length(array);
    long nulls = ArrayStruct.nullCount(array);
    if (length != node.getLength() || nulls != node.getNullCount()) {
      node = new ArrowFieldNode(length, nulls);
    }
    for (int i = 0; i < sizes.length; i++) {
      buffers.set(
          i,
          i == 0 && lacksBitmap()
              ? loan.bitmap(length)
              : loan.buffer(ArrayStruct.buffer(array, i), sizes[i]));
    }
    vector.loadFieldBuffers(node, buffers);
  }

  private boolean lacksBitmap() {
    return hasValidity && sizes[0] == 0;
  }

  private long size(long array, int buffer) {
    BufferLayout layout = layouts[buffer];
    if (layout.getType() == BufferType.DATA && buffer > 0 && isOffsets(buffer - 1)) {
      return endOffset(array, buffer - 1);
    }
    long slots = ArrayStruct.length(array) + (hasEndOffset && isOffsets(buffer) ? 1 : 0);
    return (slots * layout.getTypeBitWidth() + 7) / Byte.SIZE;
  }

  private boolean isOffsets(int buffer) {
    return layouts[buffer].getType() == BufferType.OFFSET;
  }

  private long endOffset(long array, int buffer) {
    if (ArrayStruct.length(array) == 0) {
      return 0;
    }
    int bytes = layouts[buffer].getTypeBitWidth() / Byte.SIZE;
    long address = ArrayStruct.buffer(array, buffer) + ArrayStruct.length(array) * bytes;
    return bytes == Integer.BYTES ? MemoryUtil.getInt(address) : MemoryUtil.getLong(address);
  }

  /** Validity, views and the data buffers, whose sizes are in one more buffer at the end. */
  private long viewSize(long array, int buffer) {
    return switch (buffer) {
      case 0 -> (ArrayStruct.length(array) + 7) / Byte.SIZE;
      case 1 -> ArrayStruct.length(array) * BaseVariableWidthViewVector.ELEMENT_SIZE;
      default ->
          MemoryUtil.getLong(ArrayStruct.buffer(array, sizes.length) + (buffer - 2L) * Long.BYTES);
    };
  }
}
