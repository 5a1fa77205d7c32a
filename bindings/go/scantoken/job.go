package scantoken

// #include <scantoken/scantoken.h>
import "C"

import "context"

// job is a scanner or writer, which heeds one context for all its life and takes one call at a time.
type job[P any] struct {
	*handle[P]
	ctx    context.Context
	cancel *canceller
}

func startJob[Parent, P any](ctx context.Context, parent *handle[Parent], o options, free func(P), start func(Parent, arguments, *P) C.stk_status) (job[P], error) {
	cancel, err := newCanceller()
	if err != nil {
		return job[P]{}, err
	}
	stopWatching := cancel.watch(ctx)
	freeAll := func(native P) {
		stopWatching()
		free(native)
		cancel.free()
	}
	var native P
	err = parent.callWith(ctx, cancel, request{options: o}, func(parent Parent, a arguments) C.stk_status {
		return start(parent, a, &native)
	})
	if err != nil {
		freeAll(native)
		return job[P]{}, err
	}
	return job[P]{own(native, freeAll), ctx, cancel}, nil
}

func (j job[P]) step(call func(P, errorOut) C.stk_status) error {
	return j.use(exclusive, func(native P) error {
		return checkWithin(j.ctx, func(e errorOut) C.stk_status { return call(native, e) })
	})
}

func (j job[P]) close() error {
	if j.cancel != nil {
		j.cancel.request()
	}
	return j.handle.close()
}
