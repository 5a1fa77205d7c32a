package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// WriteMode says what a writer does with each row.
type WriteMode string

// The modes.
const (
	ModeInsert WriteMode = "insert"
	ModeUpsert WriteMode = "upsert"
	ModeUpdate WriteMode = "update"
	ModeDelete WriteMode = "delete" // It needs only the key columns.
)

// WriterConfig says how to stage rows.
type WriterConfig struct {
	_ growing

	Mode       WriteMode
	BufferSize int64         // Bytes; rows beyond this are spilled.
	Lease      time.Duration // How long an uncommitted stage is kept.
	Extra      []Option
}

// Stage is opaque bytes that name durable rows, for any process to commit.
type Stage []byte

// Writer collects rows into a [Stage]. After a failure every call fails in the same way.
type Writer struct {
	_       growing
	job     job[*C.stk_writer]
	writing sync.Mutex
	err     error // Also holds failures that the library never saw, so that no stage lacks a batch.
}

// NewWriter starts a write. The context also cancels every later call.
func (t *Table) NewWriter(ctx context.Context, config WriterConfig) (*Writer, error) {
	var o options
	set(&o, "mode", config.Mode)
	set(&o, "buffer_size", config.BufferSize)
	set(&o, "lease", config.Lease)
	o.extra(config.Extra)
	job, err := startJob(ctx, t.h, o, func(p *C.stk_writer) { C.stk_writer_free(p) },
		func(table *C.stk_table, a arguments, out **C.stk_writer) C.stk_status {
			return C.stk_writer_new(table, a.options, a.cancel, out, a.err)
		})
	if err != nil {
		return nil, err
	}
	return &Writer{job: job}, nil
}

// Write copies a batch, whose columns are matched by name.
func (w *Writer) Write(batch arrow.RecordBatch) error {
	w.writing.Lock()
	defer w.writing.Unlock()
	if w.err == nil {
		w.err = w.write(batch)
	}
	return w.err
}

func (w *Writer) write(batch arrow.RecordBatch) error {
	if batch == nil {
		return errorf(ErrInvalidArgument, "the batch is nil")
	}
	rows := array.RecordToStructArray(batch)
	defer rows.Release()
	return lendArray(rows, func(x *exchange) error {
		return w.job.step(func(writer *C.stk_writer, e errorOut) C.stk_status {
			return C.stk_writer_write(writer, &x.schema, &x.array, e)
		})
	})
}

// Stage makes the rows durable, though not yet visible.
func (w *Writer) Stage() (Stage, error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	if w.err != nil {
		return nil, w.err
	}
	var out *C.stk_bytes
	err := w.job.step(func(writer *C.stk_writer, e errorOut) C.stk_status {
		return C.stk_writer_stage(writer, &out, e)
	})
	return takeBytes(out), err
}

// Close discards rows that were not staged.
func (w *Writer) Close() error { return w.job.close() }

// CommitConfig says how to publish a change.
type CommitConfig struct {
	_ growing

	// With a WriterID, a commit whose Epoch is not above that writer's highest changes nothing.
	WriterID  string
	Epoch     int64
	Overwrite bool // Remove every row first, in the same commit.
	Extra     []Option
}

func (c CommitConfig) options() (o options) {
	set(&o, "writer_id", c.WriterID)
	if c.WriterID != "" || c.Epoch != 0 {
		setGiven(&o, "epoch", &c.Epoch)
	}
	set(&o, "overwrite", c.Overwrite)
	o.extra(c.Extra)
	return o
}

// Commit is what a change to a table did.
type Commit struct {
	_ struct{} // Later releases may add fields.

	Version                                int64 // The table's version after it.
	Repeated                               bool  // It had been committed before, so nothing changed now.
	RowsInserted, RowsUpdated, RowsDeleted int64
}

// Commit publishes all the stages or none.
func (t *Table) Commit(ctx context.Context, stages []Stage, config CommitConfig) (Commit, error) {
	return t.change(ctx, request{options: config.options()}, func(table *C.stk_table, a arguments, out **C.stk_commit) C.stk_status {
		return withStages(stages, a.err, func(list *C.stk_stages) C.stk_status {
			return C.stk_table_commit(table, list, a.options, a.cancel, out, a.err)
		})
	})
}

// Abort frees the storage of stages that will not be committed. It never harms a committed one.
func (t *Table) Abort(ctx context.Context, stages []Stage) error {
	return t.h.call(ctx, request{}, func(table *C.stk_table, a arguments) C.stk_status {
		return withStages(stages, a.err, func(list *C.stk_stages) C.stk_status {
			return C.stk_table_abort(table, list, a.cancel, a.err)
		})
	})
}

// DeleteConfig says how to publish a deletion.
type DeleteConfig struct {
	_ growing

	// As in [CommitConfig].
	WriterID string
	Epoch    int64
	Extra    []Option
}

// Delete removes the rows that pass the filter. It refuses the zero Filter; And() removes all.
func (t *Table) Delete(ctx context.Context, filter Filter, config DeleteConfig) (Commit, error) {
	o := CommitConfig{WriterID: config.WriterID, Epoch: config.Epoch, Extra: config.Extra}.options()
	return t.change(ctx, request{o, filter}, func(table *C.stk_table, a arguments, out **C.stk_commit) C.stk_status {
		return C.stk_table_delete(table, a.filter, a.options, a.cancel, out, a.err)
	})
}

func (t *Table) change(ctx context.Context, r request, call func(*C.stk_table, arguments, **C.stk_commit) C.stk_status) (Commit, error) {
	var native *C.stk_commit
	err := t.h.call(ctx, r, func(table *C.stk_table, a arguments) C.stk_status { return call(table, a, &native) })
	if err != nil {
		return Commit{}, err
	}
	defer C.stk_commit_free(native)
	return Commit{
		Version:      int64(C.stk_commit_version(native)),
		Repeated:     C.stk_commit_was_repeated(native) != 0,
		RowsInserted: int64(C.stk_commit_rows_inserted(native)),
		RowsUpdated:  int64(C.stk_commit_rows_updated(native)),
		RowsDeleted:  int64(C.stk_commit_rows_deleted(native)),
	}, nil
}

func withStages(stages []Stage, e errorOut, call func(*C.stk_stages) C.stk_status) C.stk_status {
	var list *C.stk_stages
	if status := C.stk_stages_new(&list, e); status != C.STK_OK {
		return status
	}
	defer C.stk_stages_free(list)
	for _, stage := range stages {
		data := string(stage)
		if status := C.stk_stages_add(list, octets(data), size(data), e); status != C.STK_OK {
			return status
		}
	}
	return call(list)
}
