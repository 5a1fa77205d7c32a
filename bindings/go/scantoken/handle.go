package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"runtime"
	"sync"
)

// handle owns a native object, and frees it once, when no call is using it.
type handle[P any] struct {
	inUse        sync.RWMutex
	native       P
	free         func(P)
	closing      context.Context
	startClosing context.CancelFunc
	freed        bool
	backstop     runtime.Cleanup
}

func own[P any](native P, free func(P)) *handle[P] {
	h := &handle[P]{native: native, free: free}
	h.closing, h.startClosing = context.WithCancel(context.Background())
	h.backstop = runtime.AddCleanup(h, free, native)
	return h
}

func (h *handle[P]) close() error {
	if h == nil {
		return ErrClosed
	}
	h.startClosing()
	h.inUse.Lock()
	defer h.inUse.Unlock()
	if h.freed {
		return ErrClosed
	}
	h.freed = true
	h.backstop.Stop()
	h.free(h.native)
	return nil
}

type access bool

const (
	shared    access = false
	exclusive access = true
)

// use is the only way to the native object.
func (h *handle[P]) use(how access, action func(P) error) error {
	if h == nil {
		return ErrClosed
	}
	var lock sync.Locker = &h.inUse
	if how == shared {
		lock = h.inUse.RLocker()
	}
	lock.Lock()
	defer lock.Unlock()
	defer runtime.KeepAlive(h)
	if h.closing.Err() != nil {
		return ErrClosed
	}
	return action(h.native)
}

// request is what a call needs built in native form.
type request struct {
	options options
	filter  Filter
}

// arguments live for one call.
type arguments struct {
	options *C.stk_options
	filter  *C.stk_filter
	cancel  *C.stk_cancel
	err     errorOut
}

// call makes a native call that ctx and close can cancel.
func (h *handle[P]) call(ctx context.Context, r request, call func(P, arguments) C.stk_status) error {
	cancel, err := newCanceller()
	if err != nil {
		return err
	}
	defer cancel.free()
	defer cancel.watch(ctx)()
	return h.callWith(ctx, cancel, r, call)
}

func (h *handle[P]) callWith(ctx context.Context, cancel *canceller, r request, call func(P, arguments) C.stk_status) error {
	options, err := r.options.build()
	if err != nil {
		return err
	}
	defer C.stk_options_free(options)
	filter, err := r.filter.buildOrNil()
	if err != nil {
		return err
	}
	defer C.stk_filter_free(filter)
	return h.use(shared, func(native P) error {
		defer cancel.watch(h.closing)()
		return checkWithin(ctx, func(e errorOut) C.stk_status {
			return call(native, arguments{options, filter, cancel.native, e})
		})
	})
}

// bytes makes a call that returns bytes.
func (h *handle[P]) bytes(ctx context.Context, o options, call func(P, arguments, **C.stk_bytes) C.stk_status) ([]byte, error) {
	var out *C.stk_bytes
	err := h.call(ctx, request{options: o}, func(native P, a arguments) C.stk_status {
		return call(native, a, &out)
	})
	return takeBytes(out), err
}
