package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"encoding/json"

	"github.com/apache/arrow-go/v18/arrow"
)

// StringLayout is an Arrow layout for top-level text and binary columns.
type StringLayout string

// The layouts.
const (
	StringsPlain      StringLayout = "plain"
	StringsView       StringLayout = "view"
	StringsDictionary StringLayout = "dictionary"
)

// OutputTypes chooses the Arrow types of batches.
type OutputTypes struct {
	_ growing

	Strings  StringLayout
	Portable bool // Only the types that engines such as Spark have.
}

func (t OutputTypes) addTo(o *options) {
	set(o, "strings", t.Strings)
	set(o, "portable_types", t.Portable)
}

// ReplicaSelection says which copy of a tablet is tried first.
type ReplicaSelection string

// The selections.
const (
	ReplicaClosest ReplicaSelection = "closest"
	ReplicaLeader  ReplicaSelection = "leader"
)

// ScanConfig says what to read, and how to cut it into tokens.
type ScanConfig struct {
	_ growing

	// Columns are named as in a filter. Nil is all of them; an empty slice only counts rows.
	Columns            []string
	Filter             Filter
	LowerKey, UpperKey Key      // The upper one is excluded.
	Snapshot           Snapshot // By default, the newest at planning.
	FaultTolerant      bool     // Read tablets in key order, so that a reader can give a checkpoint.
	Limit              *int64   // Rows for each token, after the filter.
	SplitSize          int64    // Stored bytes for each token.
	MaxTokenSize       int64    // Bytes. It also binds Split, Narrow and Checkpoint.
	BatchRows          int64    // The most in one batch.
	BatchBytes         int64    // Likewise, though one row may be larger.
	ReplicaSelection   ReplicaSelection
	Workers            []string // Hosts to spread files over, as hints.
	Types              OutputTypes
	QueryID            string // Carried in the tokens, for tracing.
	Extra              []Option
}

func (c ScanConfig) request() request {
	var o options
	if c.Columns != nil && len(c.Columns) == 0 {
		o.add("columns", "")
	}
	o.add("columns", c.Columns...)
	o.key("lower_key", c.LowerKey)
	o.key("upper_key", c.UpperKey)
	set(&o, "snapshot", c.Snapshot.text)
	set(&o, "fault_tolerant", c.FaultTolerant)
	setGiven(&o, "limit", c.Limit)
	set(&o, "split_size", c.SplitSize)
	set(&o, "max_token_size", c.MaxTokenSize)
	set(&o, "batch_rows", c.BatchRows)
	set(&o, "batch_bytes", c.BatchBytes)
	set(&o, "replica_selection", c.ReplicaSelection)
	o.add("workers", c.Workers...)
	c.Types.addTo(&o)
	set(&o, "query_id", c.QueryID)
	o.extra(c.Extra)
	return request{o, c.Filter}
}

// Scan is one planned read. Without a limit, its tokens return each matching row exactly once.
type Scan struct {
	_           growing
	h           *handle[*C.stk_scan]
	tokens      int
	rows, bytes int64
}

// Scan plans a read. The same table state and config give the same token bytes.
func (t *Table) Scan(ctx context.Context, config ScanConfig) (*Scan, error) {
	var native *C.stk_scan
	err := t.h.call(ctx, config.request(), func(table *C.stk_table, a arguments) C.stk_status {
		return C.stk_scan_new(table, a.options, a.filter, a.cancel, &native, a.err)
	})
	if err != nil {
		return nil, err
	}
	return takeScan(native), nil
}

// Plan gives all the tokens of [Table.Scan], and leaves nothing to close.
func (t *Table) Plan(ctx context.Context, config ScanConfig) ([]Token, error) {
	scan, err := t.Scan(ctx, config)
	if err != nil {
		return nil, err
	}
	defer scan.Close()
	return scan.Tokens()
}

func takeScan(native *C.stk_scan) *Scan {
	return &Scan{
		tokens: int(C.stk_scan_token_count(native)),
		rows:   int64(C.stk_scan_estimated_rows(native)),
		bytes:  int64(C.stk_scan_estimated_bytes(native)),
		h:      own(native, func(p *C.stk_scan) { C.stk_scan_free(p) }),
	}
}

// Close frees the scan. Its tokens stay usable.
func (s *Scan) Close() error { return s.h.close() }

// EstimatedRows is the number of rows that pruning left.
func (s *Scan) EstimatedRows() int64 { return s.rows }

// EstimatedBytes is their decoded size.
func (s *Scan) EstimatedBytes() int64 { return s.bytes }

// NumTokens is the number of tokens.
func (s *Scan) NumTokens() int { return s.tokens }

// Token serializes one token, without I/O. The index is below [Scan.NumTokens].
func (s *Scan) Token(index int) (token Token, err error) {
	err = s.h.use(shared, func(scan *C.stk_scan) (err error) {
		token, err = newToken(func(out **C.stk_token, e errorOut) C.stk_status {
			return C.stk_scan_token(scan, C.size_t(index), out, e)
		})
		return err
	})
	return token, err
}

// Tokens serializes them all.
func (s *Scan) Tokens() (tokens []Token, err error) {
	tokens = make([]Token, s.tokens)
	for i := range tokens {
		if tokens[i], err = s.Token(i); err != nil {
			return nil, err
		}
	}
	return tokens, nil
}

// Schema is the schema of every batch of every token.
func (s *Scan) Schema() (*arrow.Schema, error) {
	return importSchema(func(out *C.struct_ArrowSchema) error {
		return s.h.use(shared, func(scan *C.stk_scan) error {
			return check(func(e errorOut) C.stk_status { return C.stk_scan_schema(scan, out, e) })
		})
	})
}

// Explain reports what each step of planning pruned.
func (s *Scan) Explain() (json.RawMessage, error) {
	return s.h.bytes(context.Background(), options{}, func(scan *C.stk_scan, a arguments, out **C.stk_bytes) C.stk_status {
		return C.stk_scan_explain(scan, out, a.err)
	})
}
