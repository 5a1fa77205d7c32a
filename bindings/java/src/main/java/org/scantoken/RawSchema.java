package org.scantoken;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * One node of a schema, in the terms of Arrow's C data interface. The root is a struct whose
 * children are the columns.
 *
 * @param format the type, such as "l", "u", "d:12,2", "tsu:UTC" or "+s"; with a dictionary, that of
 *     the indices
 * @param flags the interface's flag bits, such as {@link #NULLABLE}
 * @param dictionary the type of the dictionary's values, or null
 */
public record RawSchema(
    String name,
    String format,
    long flags,
    List<RawSchema> children,
    RawSchema dictionary,
    Map<String, String> metadata)
    implements Serializable {
  private static final long serialVersionUID = 1;

  /** The flag of a node that may hold nulls. */
  public static final long NULLABLE = 2;

  /** Copies the collections. */
  public RawSchema {
    if (name.indexOf(0) >= 0 || format.indexOf(0) >= 0) {
      throw new ScanTokenException.InvalidArgument(
          "a column's name and format cannot hold NUL: " + name);
    }
    children = List.copyOf(children);
    metadata =
        metadata.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(metadata));
  }

  /** A node without a dictionary or metadata. */
  public static RawSchema of(String name, String format, boolean nullable, RawSchema... children) {
    return new RawSchema(name, format, nullable ? NULLABLE : 0, List.of(children), null, Map.of());
  }

  /** The root of a schema with these columns. */
  public static RawSchema ofColumns(List<RawSchema> columns) {
    return new RawSchema("", "+s", 0, columns, null, Map.of());
  }

  /** Whether it may hold nulls. */
  public boolean nullable() {
    return (flags & NULLABLE) != 0;
  }

  /** The schema that {@code producer} writes to an empty ArrowSchema. */
  static RawSchema from(LongConsumer producer) {
    try (Scope scope = new Scope()) {
      long struct = scope.schema();
      producer.accept(struct);
      return read(struct);
    }
  }

  private static RawSchema read(long struct) {
    long[] node = Native.schemaNode(struct);
    List<RawSchema> children = new ArrayList<>();
    for (int i = 2; i < node.length; i++) {
      children.add(read(node[i]));
    }
    return new RawSchema(
        Utf8.decode(Native.schemaName(struct)),
        Utf8.decode(Native.schemaFormat(struct)),
        node[0],
        children,
        node[1] == 0 ? null : read(node[1]),
        decode(Native.schemaMetadata(struct)));
  }

  /** As an ArrowSchema that lives until {@code call} closes. */
  long export(Scope call) {
    long struct = call.schema();
    fill(struct);
    return struct;
  }

  private void fill(long struct) {
    byte[] formatText = Utf8.encode(format + '\0');
    byte[] nameText = Utf8.encode(name + '\0');
    byte[] pairs = encode(metadata);
    int metadataAt = formatText.length + nameText.length;
    byte[] texts =
        ByteBuffer.allocate(metadataAt + pairs.length)
            .put(formatText)
            .put(nameText)
            .put(pairs)
            .array();
    Native.schemaFill(
        struct, texts, formatText.length, metadataAt, flags, children.size(), dictionary != null);
    long[] node = Native.schemaNode(struct);
    for (int i = 0; i < children.size(); i++) {
      children.get(i).fill(node[2 + i]);
    }
    if (dictionary != null) {
      dictionary.fill(node[1]);
    }
  }

  private static Map<String, String> decode(byte[] encoded) {
    if (encoded == null) {
      return Map.of();
    }
    Map<String, String> pairs = new LinkedHashMap<>();
    ByteBuffer input = ByteBuffer.wrap(encoded).order(ByteOrder.nativeOrder());
    for (int left = input.getInt(); left > 0; left--) {
      pairs.put(nextText(input), nextText(input));
    }
    return pairs;
  }

  private static String nextText(ByteBuffer input) {
    byte[] text = new byte[input.getInt()];
    input.get(text);
    return Utf8.decode(text);
  }

  private static byte[] encode(Map<String, String> pairs) {
    if (pairs.isEmpty()) {
      return new byte[0];
    }
    List<byte[]> texts = new ArrayList<>();
    pairs.forEach((key, value) -> Collections.addAll(texts, Utf8.encode(key), Utf8.encode(value)));
    int size = Integer.BYTES + texts.stream().mapToInt(text -> Integer.BYTES + text.length).sum();
    ByteBuffer output =
        ByteBuffer.allocate(size).order(ByteOrder.nativeOrder()).putInt(pairs.size());
    texts.forEach(text -> output.putInt(text.length).put(text));
    return output.array();
  }
}
