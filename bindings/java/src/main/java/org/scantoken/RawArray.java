package org.scantoken;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * One node of an array, as the addresses of its buffers in the order of Arrow's C data interface:
 * for most types a validity bitmap, then values or offsets, then bytes. Its offset is always zero.
 * A batch is a struct array whose children are the columns.
 *
 * <p>Addresses are not checked. Those from a {@link RawBatch} are valid while it is open and it or
 * one of its nodes is reachable. Those you give must hold as much as the length and type imply.
 */
public final class RawArray {
  private final long length;
  private final long nullCount;
  private final long[] buffers;
  private final List<RawArray> children;
  private final RawArray dictionary;

  /** What keeps the buffers alive: a batch's handle, direct buffers, or null. */
  private final Object owner;

  private RawArray(
      long length,
      long nullCount,
      long[] buffers,
      List<RawArray> children,
      RawArray dictionary,
      Object owner) {
    if (length < 0 || nullCount < -1 || nullCount > length) {
      throw new ScanTokenException.InvalidArgument(
          "an array cannot have " + length + " rows and " + nullCount + " nulls");
    }
    this.length = length;
    this.nullCount = nullCount;
    this.buffers = buffers;
    this.children = List.copyOf(children);
    this.dictionary = dictionary;
    this.owner = owner;
  }

  /**
   * Over memory of your own, which must stay valid during each call that you pass the array to.
   *
   * @param nullCount or -1 if it is not known
   * @param buffers addresses, with 0 for the validity bitmap of an array without nulls
   */
  public static RawArray ofAddresses(
      long length, long nullCount, long[] buffers, List<RawArray> children) {
    return new RawArray(length, nullCount, buffers.clone(), children, null, null);
  }

  /**
   * Over direct buffers in native byte order, each from its position. Null stands for address 0.
   */
  public static RawArray ofBuffers(
      long length, long nullCount, ByteBuffer[] buffers, List<RawArray> children) {
    Library.load();
    ByteBuffer[] kept = buffers.clone();
    return new RawArray(
        length,
        nullCount,
        Arrays.stream(kept).mapToLong(RawArray::addressOf).toArray(),
        children,
        null,
        kept);
  }

  /** A batch of these columns. */
  public static RawArray ofColumns(long rows, List<RawArray> columns) {
    return ofAddresses(rows, 0, new long[1], columns);
  }

  private static long addressOf(ByteBuffer buffer) {
    if (buffer == null) {
      return 0;
    }
    if (!buffer.isDirect()) {
      throw new ScanTokenException.InvalidArgument(
          "a buffer is on the heap; use ByteBuffer.allocateDirect");
    }
    return Native.directAddress(buffer) + buffer.position();
  }

  /** This array as indices into {@code values}. */
  public RawArray withDictionary(RawArray values) {
    return new RawArray(length, nullCount, buffers, children, values, owner);
  }

  /** How many rows it has. */
  public long length() {
    return length;
  }

  /** How many rows are null. */
  public long nullCount() {
    return nullCount;
  }

  /** How many buffers it has, absent ones included. */
  public int bufferCount() {
    return buffers.length;
  }

  /**
   * Where a buffer begins, or 0 if it is absent.
   *
   * @throws IllegalStateException if the batch is closed
   */
  public long bufferAddress(int index) {
    if (owner instanceof Handle batch) {
      batch.checkOpen();
    }
    return buffers[index];
  }

  /** The fields of a struct, or the one child of a list or map. */
  public List<RawArray> children() {
    return children;
  }

  /** The values that this array's indices stand for, or null. */
  public RawArray dictionary() {
    return dictionary;
  }

  /** The next node, and those below it, in the result of {@link Native#arrayTree}. */
  static RawArray read(LongBuffer tree, Handle batch) {
    long length = tree.get();
    long nullCount = tree.get();
    long[] buffers = new long[(int) tree.get()];
    RawArray[] children = new RawArray[(int) tree.get()];
    boolean hasDictionary = tree.get() != 0;
    for (int i = 0; i < buffers.length; i++) {
      buffers[i] = tree.get();
    }
    for (int i = 0; i < children.length; i++) {
      children[i] = read(tree, batch);
    }
    RawArray dictionary = hasDictionary ? read(tree, batch) : null;
    return new RawArray(length, nullCount, buffers, List.of(children), dictionary, batch);
  }

  /** As an ArrowArray that lives, and keeps the buffers alive, until {@code call} closes. */
  @SuppressWarnings("ReachabilityFenceUsage") // A closing Scope runs it, as a finally would.
  long export(Scope call) {
    call.defer(() -> Reference.reachabilityFence(this));
    long struct = call.array();
    fill(struct, call);
    return struct;
  }

  private void fill(long struct, Scope call) {
    if (owner instanceof Handle batch) {
      batch.share(call);
    }
    Native.arrayFill(struct, length, nullCount, buffers, children.size(), dictionary != null);
    for (int i = 0; i < children.size(); i++) {
      children.get(i).fill(Native.arrayChild(struct, i), call);
    }
    if (dictionary != null) {
      dictionary.fill(Native.arrayChild(struct, children.size()), call);
    }
  }
}
