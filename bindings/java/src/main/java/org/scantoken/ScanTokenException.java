package org.scantoken;

/** A failure, with a subclass for each {@link Status}. The message begins with the status name. */
public class ScanTokenException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;

  private ScanTokenException(int code, String message) {
    super(Status.of(code) + ": " + message);
    this.code = code;
  }

  static ScanTokenException of(int code, String message) {
    return switch (Status.of(code)) {
      case INVALID_ARGUMENT -> new InvalidArgument(message);
      case NOT_FOUND -> new NotFound(message);
      case ALREADY_EXISTS -> new AlreadyExists(message);
      case UNSUPPORTED -> new Unsupported(message);
      case LIMIT_EXCEEDED -> new LimitExceeded(message);
      case PERMISSION_DENIED -> new PermissionDenied(message);
      case INVALID_TOKEN -> new InvalidToken(message);
      case CORRUPT -> new Corrupt(message);
      case NEEDS_UPGRADE -> new NeedsUpgrade(message);
      case STALE -> new Stale(message);
      case EXPIRED -> new Expired(message);
      case IO -> new Io(message);
      case CONFLICT -> new Conflict(message);
      case OUT_OF_MEMORY -> new OutOfMemory(message);
      case OUTCOME_UNKNOWN -> new OutcomeUnknown(message);
      case CANCELLED -> new Cancelled(message);
      case INTERNAL -> new Internal(message);
      case UNKNOWN -> new ScanTokenException(code, message);
    };
  }

  /** Why the call failed. */
  public Status status() {
    return Status.of(code);
  }

  /** The status's number in the C ABI. */
  public int code() {
    return code;
  }

  /** See {@link Status#INVALID_ARGUMENT}. */
  public static final class InvalidArgument extends ScanTokenException {
    private static final long serialVersionUID = 1;

    InvalidArgument(String message) {
      super(Status.INVALID_ARGUMENT.code(), message);
    }
  }

  /** See {@link Status#NOT_FOUND}. */
  public static final class NotFound extends ScanTokenException {
    private static final long serialVersionUID = 1;

    NotFound(String message) {
      super(Status.NOT_FOUND.code(), message);
    }
  }

  /** See {@link Status#ALREADY_EXISTS}. */
  public static final class AlreadyExists extends ScanTokenException {
    private static final long serialVersionUID = 1;

    AlreadyExists(String message) {
      super(Status.ALREADY_EXISTS.code(), message);
    }
  }

  /** See {@link Status#UNSUPPORTED}. */
  public static final class Unsupported extends ScanTokenException {
    private static final long serialVersionUID = 1;

    Unsupported(String message) {
      super(Status.UNSUPPORTED.code(), message);
    }
  }

  /** See {@link Status#LIMIT_EXCEEDED}. */
  public static final class LimitExceeded extends ScanTokenException {
    private static final long serialVersionUID = 1;

    LimitExceeded(String message) {
      super(Status.LIMIT_EXCEEDED.code(), message);
    }
  }

  /** See {@link Status#PERMISSION_DENIED}. */
  public static final class PermissionDenied extends ScanTokenException {
    private static final long serialVersionUID = 1;

    PermissionDenied(String message) {
      super(Status.PERMISSION_DENIED.code(), message);
    }
  }

  /** See {@link Status#INVALID_TOKEN}. */
  public static final class InvalidToken extends ScanTokenException {
    private static final long serialVersionUID = 1;

    InvalidToken(String message) {
      super(Status.INVALID_TOKEN.code(), message);
    }
  }

  /** See {@link Status#CORRUPT}. */
  public static final class Corrupt extends ScanTokenException {
    private static final long serialVersionUID = 1;

    Corrupt(String message) {
      super(Status.CORRUPT.code(), message);
    }
  }

  /** See {@link Status#NEEDS_UPGRADE}. */
  public static final class NeedsUpgrade extends ScanTokenException {
    private static final long serialVersionUID = 1;

    NeedsUpgrade(String message) {
      super(Status.NEEDS_UPGRADE.code(), message);
    }
  }

  /** See {@link Status#STALE}. */
  public static final class Stale extends ScanTokenException {
    private static final long serialVersionUID = 1;

    Stale(String message) {
      super(Status.STALE.code(), message);
    }
  }

  /** See {@link Status#EXPIRED}. */
  public static final class Expired extends ScanTokenException {
    private static final long serialVersionUID = 1;

    Expired(String message) {
      super(Status.EXPIRED.code(), message);
    }
  }

  /** See {@link Status#IO}. */
  public static final class Io extends ScanTokenException {
    private static final long serialVersionUID = 1;

    Io(String message) {
      super(Status.IO.code(), message);
    }
  }

  /** See {@link Status#CONFLICT}. */
  public static final class Conflict extends ScanTokenException {
    private static final long serialVersionUID = 1;

    Conflict(String message) {
      super(Status.CONFLICT.code(), message);
    }
  }

  /** See {@link Status#OUT_OF_MEMORY}. */
  public static final class OutOfMemory extends ScanTokenException {
    private static final long serialVersionUID = 1;

    OutOfMemory(String message) {
      super(Status.OUT_OF_MEMORY.code(), message);
    }
  }

  /** See {@link Status#OUTCOME_UNKNOWN}. */
  public static final class OutcomeUnknown extends ScanTokenException {
    private static final long serialVersionUID = 1;

    OutcomeUnknown(String message) {
      super(Status.OUTCOME_UNKNOWN.code(), message);
    }
  }

  /** See {@link Status#CANCELLED}. */
  public static final class Cancelled extends ScanTokenException {
    private static final long serialVersionUID = 1;

    Cancelled(String message) {
      super(Status.CANCELLED.code(), message);
    }
  }

  /** See {@link Status#INTERNAL}. */
  public static final class Internal extends ScanTokenException {
    private static final long serialVersionUID = 1;

    Internal(String message) {
      super(Status.INTERNAL.code(), message);
    }
  }
}
