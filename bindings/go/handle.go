package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"errors"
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
	cancel, err := newCancel()
	if err != nil {
		return err
	}
	defer C.stk_cancel_free(cancel)
	return h.callWith(ctx, cancel, r, call)
}

func (h *handle[P]) callWith(ctx context.Context, cancel *C.stk_cancel, r request, call func(P, arguments) C.stk_status) error {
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
		return h.watched(ctx, cancel, func(e errorOut) C.stk_status {
			return call(native, arguments{options, filter, cancel, e})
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

// watched requests cancel if ctx ends or closing begins during the call.
func (h *handle[P]) watched(ctx context.Context, cancel *C.stk_cancel, call func(errorOut) C.stk_status) error {
	if err := ctx.Err(); err != nil {
		return &Error{Status: ErrCancelled, Message: err.Error(), cause: err}
	}
	defer watch(ctx, cancel)()
	defer watch(h.closing, cancel)()
	err := check(call)
	if failure, ok := errors.AsType[*Error](err); ok && failure.Status == ErrCancelled {
		if failure.cause = ctx.Err(); failure.cause == nil {
			failure.cause = ErrClosed
		}
	}
	return err
}

// watch requests cancel when ctx ends. Once join has returned, nothing touches cancel.
func watch(ctx context.Context, cancel *C.stk_cancel) (join func()) {
	if ctx.Done() == nil {
		return func() {}
	}
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		C.stk_cancel_request(cancel)
		close(done)
	})
	return func() {
		if !stop() {
			<-done
		}
	}
}

func newCancel() (cancel *C.stk_cancel, err error) {
	err = check(func(e errorOut) C.stk_status { return C.stk_cancel_new(&cancel, e) })
	return cancel, err
}

// job is a scanner or writer, which heeds one context for all its life and takes one call at a time.
type job[P any] struct {
	*handle[P]
	ctx    context.Context
	cancel *C.stk_cancel
}

func startJob[Parent, P any](ctx context.Context, parent *handle[Parent], o options, free func(P), start func(Parent, arguments, *P) C.stk_status) (job[P], error) {
	cancel, err := newCancel()
	if err != nil {
		return job[P]{}, err
	}
	var native P
	err = parent.callWith(ctx, cancel, request{options: o}, func(parent Parent, a arguments) C.stk_status {
		return start(parent, a, &native)
	})
	freeBoth := func(native P) {
		free(native)
		C.stk_cancel_free(cancel)
	}
	if err != nil {
		freeBoth(native)
		return job[P]{}, err
	}
	return job[P]{own(native, freeBoth), ctx, cancel}, nil
}

func (j job[P]) step(call func(P, errorOut) C.stk_status) error {
	return j.use(exclusive, func(native P) error {
		return j.watched(j.ctx, j.cancel, func(e errorOut) C.stk_status { return call(native, e) })
	})
}
