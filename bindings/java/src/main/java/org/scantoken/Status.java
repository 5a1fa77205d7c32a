package org.scantoken;

/** Why a call failed. */
public enum Status {
  /** The request is wrong: fix it. */
  INVALID_ARGUMENT(1),
  /** What the request names does not exist. */
  NOT_FOUND(2),
  /** A table or key is there already. */
  ALREADY_EXISTS(3),
  /** The format cannot do this. */
  UNSUPPORTED(4),
  /** The request passes a limit, which the message names. */
  LIMIT_EXCEEDED(5),
  /** The storage or the allowed roots forbid it. */
  PERMISSION_DENIED(6),
  /** The token is damaged: set it aside. */
  INVALID_TOKEN(7),
  /** The table's data is damaged: repair it. */
  CORRUPT(8),
  /** The token or table needs a newer library: upgrade this process. */
  NEEDS_UPGRADE(9),
  /** What was planned has changed: plan again. */
  STALE(10),
  /** The history that was planned is gone: plan again. */
  EXPIRED(11),
  /** The storage failed: retry. */
  IO(12),
  /** Other writers kept winning: retry. */
  CONFLICT(13),
  /** Native memory or its cap ran out: retry. */
  OUT_OF_MEMORY(14),
  /** The commit may have happened: repeat the same commit, and delete nothing. */
  OUTCOME_UNKNOWN(15),
  /** The call was cancelled, or its handle was closed meanwhile. */
  CANCELLED(16),
  /** A bug in the library. */
  INTERNAL(17),
  /** A status of a newer library. {@link ScanTokenException#code} has its number. */
  UNKNOWN(-1);

  private final int code;

  Status(int code) {
    this.code = code;
  }

  static Status of(int code) {
    for (Status status : values()) {
      if (status.code == code) {
        return status;
      }
    }
    return UNKNOWN;
  }

  /** Its number in the C ABI. */
  public int code() {
    return code;
  }

  /** Whether the same call may succeed if it is repeated. */
  public boolean isRetryable() {
    return this == IO || this == CONFLICT || this == OUT_OF_MEMORY || this == OUTCOME_UNKNOWN;
  }
}
