package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
)

// Offset is a position in a stream, as one line of JSON. Equal positions are equal text.
type Offset string

// StreamConfig says what a stream reads and where it begins.
type StreamConfig struct {
	_ growing

	Scan         ScanConfig    // Without Snapshot or Limit.
	Start        Snapshot      // Yield only what comes after this.
	Resume       Offset        // On a restart, the stored offset, to keep the columns it began with.
	StateDir     string        // Files, required: a folder for the log of files seen.
	Hold         string        // Tablets: names a hold that keeps unread history from expiring.
	HoldLifetime time.Duration // How long the hold lasts after each commit.
	Extra        []Option
}

// OffsetLimits bound one step of a stream.
type OffsetLimits struct {
	_ growing

	MaxRows, MaxBytes, MaxFiles int64
	Ceiling                     Offset // An offset not to pass.
	Extra                       []Option
}

// Stream is a sequence of scans between offsets. A tablets table yields its rows and then each
// commit's changes; a table of files yields each file once.
type Stream struct {
	_ growing
	h *handle[*C.stk_stream]
}

// Stream starts to follow the table.
func (t *Table) Stream(ctx context.Context, config StreamConfig) (*Stream, error) {
	r := config.Scan.request()
	set(&r.options, "start", config.Start.text)
	set(&r.options, "resume", config.Resume)
	set(&r.options, "state_dir", config.StateDir)
	set(&r.options, "hold", config.Hold)
	set(&r.options, "hold_lifetime", config.HoldLifetime)
	r.options.extra(config.Extra)
	var native *C.stk_stream
	err := t.h.call(ctx, r, func(table *C.stk_table, a arguments) C.stk_status {
		return C.stk_stream_new(table, a.options, a.filter, a.cancel, &native, a.err)
	})
	if err != nil {
		return nil, err
	}
	return &Stream{h: own(native, func(p *C.stk_stream) { C.stk_stream_free(p) })}, nil
}

// Close frees the stream. Its scans stay usable, and its hold stays.
func (s *Stream) Close() error { return s.h.close() }

// Schema is the schema of the stream's batches.
func (s *Stream) Schema() (*arrow.Schema, error) {
	return importSchema(func(out *C.struct_ArrowSchema) error {
		return s.h.use(shared, func(stream *C.stk_stream) error {
			return check(func(e errorOut) C.stk_status { return C.stk_stream_schema(stream, out, e) })
		})
	})
}

// InitialOffset is where the stream begins. Store it: asking again later may give a later one.
func (s *Stream) InitialOffset(ctx context.Context) (Offset, error) {
	text, err := s.h.bytes(ctx, options{}, func(stream *C.stk_stream, a arguments, out **C.stk_bytes) C.stk_status {
		return C.stk_stream_initial_offset(stream, a.cancel, out, a.err)
	})
	return Offset(text), err
}

// NextOffset goes as far past start as the limits allow. It gives start if nothing is new.
func (s *Stream) NextOffset(ctx context.Context, start Offset, limits OffsetLimits) (Offset, error) {
	var o options
	set(&o, "max_rows", limits.MaxRows)
	set(&o, "max_bytes", limits.MaxBytes)
	set(&o, "max_files", limits.MaxFiles)
	set(&o, "ceiling", limits.Ceiling)
	o.extra(limits.Extra)
	from := string(start)
	text, err := s.h.bytes(ctx, o, func(stream *C.stk_stream, a arguments, out **C.stk_bytes) C.stk_status {
		return C.stk_stream_next_offset(stream, chars(from), size(from), a.options, a.cancel, out, a.err)
	})
	return Offset(text), err
}

// Scan plans the rows after start up to end, which are the same whenever they are planned.
func (s *Stream) Scan(ctx context.Context, start, end Offset) (*Scan, error) {
	from, to := string(start), string(end)
	var native *C.stk_scan
	err := s.h.call(ctx, request{}, func(stream *C.stk_stream, a arguments) C.stk_status {
		return C.stk_stream_scan(stream, chars(from), size(from), chars(to), size(to), a.cancel, &native, a.err)
	})
	if err != nil {
		return nil, err
	}
	return takeScan(native), nil
}

// Commit says that nothing up to the offset is needed any more.
func (s *Stream) Commit(ctx context.Context, offset Offset) error {
	text := string(offset)
	return s.h.call(ctx, request{}, func(stream *C.stk_stream, a arguments) C.stk_status {
		return C.stk_stream_commit(stream, chars(text), size(text), a.cancel, a.err)
	})
}
