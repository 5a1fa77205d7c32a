package org.scantoken;

import java.nio.ByteBuffer;

/**
 * The C ABI, function for function. Pointers are longs, and text and bytes go in as the result of
 * {@link #bufferNew}. A failure is thrown as a {@link ScanTokenException}.
 */
final class Native {
  private Native() {}

  /** Called by the glue. */
  static void fail(int status, byte[] message) {
    throw ScanTokenException.of(status, Utf8.decode(message));
  }

  static native long bufferNew(byte[] bytes);

  static native void bufferFree(long buffer);

  static native long directAddress(ByteBuffer buffer);

  static native int headerVersionNumber();

  static native int versionNumber();

  static native byte[] version();

  static native byte[] statusName(int status);

  // Arrow's C structs. A new one is empty, and freeing one releases what it holds.

  static native long schemaNew();

  static native void schemaFree(long schema);

  /** Flags, dictionary, then the children. */
  static native long[] schemaNode(long schema);

  static native byte[] schemaFormat(long schema);

  static native byte[] schemaName(long schema);

  static native byte[] schemaMetadata(long schema);

  /** Gives a node empty children. {@code texts} is its format, NUL, name, NUL and metadata. */
  static native void schemaFill(
      long schema,
      byte[] texts,
      int nameAt,
      int metadataAt,
      long flags,
      int children,
      boolean hasDictionary);

  static native long arrayNew();

  static native void arrayFree(long array);

  /**
   * For each node: its length, its counts of nulls, buffers and children, whether it has a
   * dictionary, and its buffers; then the same for its children and dictionary. Null if empty.
   */
  static native long[] arrayTree(long array);

  /** The dictionary follows the children. */
  static native long arrayChild(long array, int index);

  static native void arrayFill(
      long array, long length, long nullCount, long[] buffers, int children, boolean hasDictionary);

  // Cancellation, options, filters and the client.

  static native long cancelNew();

  static native void cancelRequest(long cancel);

  static native void cancelFree(long cancel);

  static native long optionsNew();

  static native void optionsAdd(long options, long key, long value);

  static native void optionsFree(long options);

  static native long valuesNew();

  static native void valuesAddNull(long values);

  static native void valuesAddBool(long values, boolean value);

  static native void valuesAddInt64(long values, long value);

  static native void valuesAddDouble(long values, double value);

  static native void valuesAddDecimal(long values, long text);

  static native void valuesAddText(long values, long text);

  static native void valuesAddBinary(long values, long bytes);

  static native void valuesAddDate(long values, int days);

  static native void valuesAddTimestamp(long values, long seconds, int nanoseconds);

  static native void valuesAddArray(long values, long schema, long array);

  static native void valuesFree(long values);

  static native long filterParse(long text);

  static native long filterPredicate(long column, int op, long operands);

  static native long filterNot(long operand);

  static native void filterFree(long filter);

  static native long clientNew(long options);

  static native void clientFree(long client);

  static native long filterAnd(long filters);

  static native long filterOr(long filters);

  // Tables, scans, tokens, scanners and streams.

  static native long tableOpen(long client, long uri, long options, long schema, long cancel);

  static native void tableFree(long table);

  static native byte[] tableFormat(long table);

  static native int tableCapabilities(long table);

  static native void tableSchema(long table, long options, long cancel, long schema);

  static native byte[] tableDescribe(long table, long cancel);

  static native void tableCheckFilter(long table, long filter, long cancel);

  static native long scanNew(long table, long options, long filter, long cancel);

  static native void scanFree(long scan);

  static native void scanSchema(long scan, long schema);

  static native long scanEstimatedRows(long scan);

  static native long scanEstimatedBytes(long scan);

  static native int scanTokenCount(long scan);

  static native long scanToken(long scan, int index);

  static native byte[] scanExplain(long scan);

  static native long tokenParse(long bytes);

  static native long tokenParseText(long text);

  static native void tokenFree(long token);

  static native byte[] tokenId(long token);

  static native byte[] tokenRootId(long token);

  static native int tokenHostCount(long token);

  static native byte[] tokenHost(long token, int index);

  static native long tokenEstimatedRows(long token);

  static native long tokenEstimatedBytes(long token);

  static native boolean tokenCanResume(long token);

  static native byte[] tokenText(long token);

  static native void tokenSchema(long token, long schema);

  static native byte[] tokenInspect(long token);

  static native int tokenListCount(long list);

  static native long tokenListGet(long list, int index);

  static native void tokenListFree(long list);

  static native long tokenSplit(long client, long token, long options, long cancel);

  static native long tokenNarrow(long client, long token, long filter, long cancel);

  static native long scannerOpen(long client, long token, long cancel);

  static native void scannerFree(long scanner);

  static native void scannerSchema(long scanner, long schema);

  static native void scannerNext(long scanner, long rows, long array);

  static native void scannerArrowStream(long scanner, long stream);

  static native long scannerCheckpoint(long scanner);

  static native double scannerProgress(long scanner);

  static native int counterCount();

  static native byte[] counterName(int index);

  static native long scannerCounter(long scanner, int index);

  static native long streamNew(long table, long options, long filter, long cancel);

  static native void streamFree(long stream);

  static native void streamSchema(long stream, long schema);

  static native byte[] streamInitialOffset(long stream, long cancel);

  static native byte[] streamNextOffset(long stream, long start, long options, long cancel);

  static native long streamScan(long stream, long start, long end, long cancel);

  static native void streamCommit(long stream, long offset, long cancel);

  static native byte[] tokenData(long token);

  // Writing and upkeep.

  static native long tableCreate(long client, long uri, long spec, long options, long cancel);

  static native long writerNew(long table, long options, long cancel);

  static native void writerWrite(long writer, long schema, long array);

  static native byte[] writerStage(long writer);

  static native void writerFree(long writer);

  static native long stagesNew();

  static native void stagesAdd(long stages, long bytes);

  static native void stagesFree(long stages);

  static native long commitVersion(long commit);

  static native boolean commitWasRepeated(long commit);

  static native long commitRowsInserted(long commit);

  static native long commitRowsUpdated(long commit);

  static native long commitRowsDeleted(long commit);

  static native void commitFree(long commit);

  static native long tableCommit(long table, long stages, long options, long cancel);

  static native void tableAbort(long table, long stages, long cancel);

  static native long tableDelete(long table, long filter, long options, long cancel);

  static native long tableAlter(long table, long changes, long cancel);

  static native byte[] tableHistory(long table, long cancel);

  static native byte[] tableHold(long table, long name, long options, long cancel);

  static native void tableReleaseHold(long table, long name, long cancel);

  static native byte[] tableCompact(long table, long options, long cancel);

  static native byte[] tableRepair(long table, long options, long cancel);

  static native byte[] tableExpire(long table, long options, long cancel);

  static native void tableDrop(long table, long cancel);
}
