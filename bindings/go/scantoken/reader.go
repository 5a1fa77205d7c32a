package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// Reader is a running token. It decodes on the goroutine that calls Next, and must be released.
type Reader struct {
	job        job[*C.stk_scanner]
	schema     *arrow.Schema
	references atomic.Int64

	reading   sync.Mutex // Guards the fields below.
	importer  importer
	current   *batchSlot
	timeSlice timeSlice
	finished  bool
	err       error
	lostRows  bool // The library handed over a batch that the caller never got.
}

var _ array.RecordReader = (*Reader)(nil)

// batchSlot is apart from its Reader so that a cleanup can empty it.
type batchSlot struct{ batch arrow.RecordBatch }

func (s *batchSlot) release() {
	if s != nil && s.batch != nil {
		s.batch.Release()
		s.batch = nil
	}
}

// Open starts to read a token. The context also cancels every later read.
func (c *Client) Open(ctx context.Context, token Token) (*Reader, error) {
	r := &Reader{current: new(batchSlot), timeSlice: timeSlice{time.Now()}}
	r.references.Store(1)
	err := token.use(func(native *C.stk_token) (err error) {
		r.job, err = startJob(ctx, c.h, options{}, func(p *C.stk_scanner) { C.stk_scanner_free(p) },
			func(client *C.stk_client, a arguments, out **C.stk_scanner) C.stk_status {
				return C.stk_scanner_open(client, native, a.cancel, out, a.err)
			})
		return err
	})
	if err != nil {
		return nil, err
	}
	r.schema, err = importSchema(func(out *C.struct_ArrowSchema) error {
		return r.job.step(func(scanner *C.stk_scanner, e errorOut) C.stk_status {
			return C.stk_scanner_schema(scanner, out, e)
		})
	})
	if err != nil {
		r.Release()
		return nil, err
	}
	r.importer = newImporter(r.schema)
	return r, nil
}

// Schema is the schema of every batch.
func (r *Reader) Schema() *arrow.Schema { return r.schema }

// Next moves to the next batch, which has at least one row. It gives false at the end and after a
// failure, so check [Reader.Err].
func (r *Reader) Next() bool { return r.advance(0) }

// NextAtMost is [Reader.Next] with a cap on the batch's rows, for a checkpoint at an exact row. If
// rows is not positive it gives false and reads nothing.
func (r *Reader) NextAtMost(rows int64) bool { return rows > 0 && r.advance(rows) }

func (r *Reader) advance(maxRows int64) bool {
	r.reading.Lock()
	defer r.reading.Unlock()
	r.current.release()
	if r.finished || r.err != nil {
		return false
	}
	r.timeSlice.renewInTime()
	// After a collection the goroutine would otherwise often go on in another thread, for which the
	// library's allocator must fault in a heap of its own.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	native := new(nativeBatch)
	r.err = r.job.step(func(scanner *C.stk_scanner, e errorOut) C.stk_status {
		return native.fill(scanner, maxRows, e)
	})
	if native.array.release == nil {
		r.finished = r.err == nil
		return false
	}
	r.current.batch, r.err = r.importer.take(native)
	r.lostRows = r.err != nil
	return r.err == nil
}

// RecordBatch is the current batch, valid until the next Next or the last Release. Retain it to keep
// it longer; it then outlives the reader.
func (r *Reader) RecordBatch() arrow.RecordBatch {
	r.reading.Lock()
	defer r.reading.Unlock()
	if r.current == nil {
		return nil
	}
	return r.current.batch
}

// Record is the current batch.
//
// Deprecated: Use [Reader.RecordBatch].
func (r *Reader) Record() arrow.RecordBatch { return r.RecordBatch() }

// Err is the failure that ended the read. It is nil while there is none, and after the last row.
func (r *Reader) Err() error {
	r.reading.Lock()
	defer r.reading.Unlock()
	return r.err
}

// Checkpoint gives a token for exactly the rows after the current batch. If none is left, ok is
// false. It does no I/O, and works after a cancellation or failure too.
func (r *Reader) Checkpoint() (rest Token, ok bool, err error) {
	r.reading.Lock()
	defer r.reading.Unlock()
	if r.lostRows {
		return Token{}, false, r.err
	}
	err = r.job.use(exclusive, func(scanner *C.stk_scanner) (err error) {
		rest, err = newToken(func(out **C.stk_token, e errorOut) C.stk_status {
			return C.stk_scanner_checkpoint(scanner, out, e)
		})
		return err
	})
	return rest, rest.data != "", err
}

// Progress runs from 0 to 1, and never goes down.
func (r *Reader) Progress() (fraction float64, err error) {
	err = r.job.use(exclusive, func(scanner *C.stk_scanner) error {
		fraction = float64(C.stk_scanner_progress(scanner))
		return nil
	})
	return fraction, err
}

// Counters tell the work so far, under names such as "rows_returned" and "bytes_read".
func (r *Reader) Counters() (counters map[string]int64, err error) {
	err = r.job.use(exclusive, func(scanner *C.stk_scanner) error {
		counters = make(map[string]int64)
		for i := range C.stk_counter_count() {
			counters[C.GoString(C.stk_counter_name(i))] = int64(C.stk_scanner_counter(scanner, i))
		}
		return nil
	})
	return counters, err
}

// Retain adds a reference, which needs a Release of its own.
func (r *Reader) Retain() { r.references.Add(1) }

// Release drops a reference. The last one closes the reader and releases the current batch.
func (r *Reader) Release() {
	if r.references.Add(-1) != 0 {
		return
	}
	_ = r.job.close() // It fails only if Close came first.
	r.reading.Lock()
	defer r.reading.Unlock()
	r.current.release()
}

// Close stops the read from any goroutine, and frees its files. Since another goroutine may be using
// the current batch, that lasts until the next Next, the last Release or the reader's collection.
func (r *Reader) Close() error {
	err := r.job.close()
	if err == nil {
		runtime.AddCleanup(r, (*batchSlot).release, r.current)
	}
	return err
}
