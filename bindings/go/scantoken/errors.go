package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"errors"
	"fmt"
)

// Status is the kind of a failure. Test for one with [errors.Is]. A newer library may report a
// status that has no constant here.
type Status int32

// The request cannot be served: fix it.
const (
	ErrInvalidArgument  Status = C.STK_INVALID_ARGUMENT
	ErrNotFound         Status = C.STK_NOT_FOUND
	ErrAlreadyExists    Status = C.STK_ALREADY_EXISTS
	ErrUnsupported      Status = C.STK_UNSUPPORTED
	ErrLimitExceeded    Status = C.STK_LIMIT_EXCEEDED
	ErrPermissionDenied Status = C.STK_PERMISSION_DENIED
)

// These may pass: retry.
const (
	ErrIO          Status = C.STK_IO
	ErrConflict    Status = C.STK_CONFLICT
	ErrOutOfMemory Status = C.STK_OUT_OF_MEMORY
)

const (
	ErrInvalidToken   Status = C.STK_INVALID_TOKEN   // The token is damaged: set it aside.
	ErrCorrupt        Status = C.STK_CORRUPT         // The table's data is damaged: repair it.
	ErrNeedsUpgrade   Status = C.STK_NEEDS_UPGRADE   // This process needs a newer library.
	ErrStale          Status = C.STK_STALE           // What was planned has changed: plan again.
	ErrExpired        Status = C.STK_EXPIRED         // Its history is gone: plan again.
	ErrOutcomeUnknown Status = C.STK_OUTCOME_UNKNOWN // Repeat the same commit, and delete nothing.
	ErrCancelled      Status = C.STK_CANCELLED       // Also matches the context's error, or ErrClosed.
	ErrInternal       Status = C.STK_INTERNAL        // A bug in the library.
)

// ErrClosed is the error of a call on something closed, and of a call that Close interrupted.
var ErrClosed = errors.New("scantoken: already closed")

// Error gives the status's name, such as "NOT_FOUND".
func (s Status) Error() string { return C.GoString(C.stk_status_name(C.stk_status(s))) }

// Error is a failure that has a status.
type Error struct {
	_       growing
	Status  Status
	Message string
	cause   error
}

func (e *Error) Error() string { return e.Status.Error() + ": " + e.Message }

// Unwrap gives the status and, after a cancellation, the reason for it.
func (e *Error) Unwrap() []error {
	if e.cause == nil {
		return []error{e.Status}
	}
	return []error{e.Status, e.cause}
}

func errorf(status Status, format string, values ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, values...)}
}

type errorOut = **C.stk_error

// check makes one native call. It is the only place that reads or frees a native error.
func check(call func(errorOut) C.stk_status) error {
	if err := checkLibrary(); err != nil {
		return err
	}
	var native *C.stk_error
	status := call(&native)
	if status == C.STK_OK {
		return nil
	}
	defer C.stk_error_free(native)
	return &Error{Status: Status(status), Message: C.GoString(C.stk_error_message(native))}
}
