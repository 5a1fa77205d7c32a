package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"errors"
	"sync"
)

// canceller owns a native cancel handle. A request that comes after free does nothing.
type canceller struct {
	lock   sync.Mutex
	native *C.stk_cancel
}

func newCanceller() (*canceller, error) {
	var native *C.stk_cancel
	if err := check(func(e errorOut) C.stk_status { return C.stk_cancel_new(&native, e) }); err != nil {
		return nil, err
	}
	return &canceller{native: native}, nil
}

func (c *canceller) request() {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.native != nil {
		C.stk_cancel_request(c.native)
	}
}

func (c *canceller) free() {
	c.lock.Lock()
	defer c.lock.Unlock()
	C.stk_cancel_free(c.native)
	c.native = nil
}

// watch makes a request when ctx ends, unless stop came first.
func (c *canceller) watch(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, c.request)
}

// checkWithin is check for a call that ctx or a Close may cancel, and tells which did.
func checkWithin(ctx context.Context, call func(errorOut) C.stk_status) error {
	if err := ctx.Err(); err != nil {
		return &Error{Status: ErrCancelled, Message: err.Error(), cause: err}
	}
	err := check(call)
	if failure, ok := errors.AsType[*Error](err); ok && failure.Status == ErrCancelled {
		if failure.cause = ctx.Err(); failure.cause == nil {
			failure.cause = ErrClosed
		}
	}
	return err
}
