package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/cdata"
)

// Format is a kind of storage.
type Format string

// The formats of this release.
const (
	FormatParquet Format = "parquet"
	FormatORC     Format = "orc"
	FormatTablets Format = "tablets"
)

// Capabilities is a set of things that a table can do. Asking for anything else is [ErrUnsupported].
type Capabilities uint32

// The capabilities, which combine with |.
const (
	CanScan       Capabilities = C.STK_CAN_SCAN
	CanStream     Capabilities = C.STK_CAN_STREAM
	CanWrite      Capabilities = C.STK_CAN_WRITE
	CanDelete     Capabilities = C.STK_CAN_DELETE
	CanTimeTravel Capabilities = C.STK_CAN_TIME_TRAVEL
)

// Has tells whether all of wanted are in the set.
func (c Capabilities) Has(wanted Capabilities) bool { return c&wanted == wanted }

// TableConfig says how to open a table.
type TableConfig struct {
	_ growing

	Format   Format   // Detected by default.
	Snapshot Snapshot // Tablets: what this handle reads by default.

	// The rest are for tables of files.
	Paths           []string          // More files or folders.
	Schema          *arrow.Schema     // The columns, in place of the union of all files'.
	FirstFileSchema bool              // Take the first file's columns.
	PartitionTypes  map[string]string // Type names, by column, in place of the inferred ones.
	SettleTime      time.Duration     // How long a stream waits on a half-written file.

	Extra []Option
}

func (c TableConfig) options() (o options) {
	set(&o, "format", c.Format)
	set(&o, "snapshot", c.Snapshot.text)
	o.add("path", c.Paths...)
	if c.FirstFileSchema {
		o.add("schema", "first")
	}
	for _, name := range slices.Sorted(maps.Keys(c.PartitionTypes)) {
		o.add("partition_type", name+"="+c.PartitionTypes[name])
	}
	set(&o, "settle_time", c.SettleTime)
	o.extra(c.Extra)
	return o
}

// Table is a data set. One of files is the files that it had when it was opened; a tablets table
// follows later commits.
type Table struct {
	_            growing
	h            *handle[*C.stk_table]
	format       Format
	capabilities Capabilities
}

// OpenTable opens the table at a path or URI.
func (c *Client) OpenTable(ctx context.Context, uri string, config TableConfig) (*Table, error) {
	var schema *C.struct_ArrowSchema
	if config.Schema != nil {
		x := newExchange()
		defer x.free()
		cdata.ExportArrowSchema(config.Schema, x.cSchema())
		schema = &x.schema
	}
	return c.newTable(ctx, config.options(), func(client *C.stk_client, a arguments, out **C.stk_table) C.stk_status {
		return C.stk_table_open(client, chars(uri), size(uri), a.options, schema, a.cancel, out, a.err)
	})
}

// CreateConfig says how to make a table.
type CreateConfig struct {
	_ growing

	Format Format // Tablets by default.
	Extra  []Option
}

// CreateTable makes an empty table from a JSON spec.
func (c *Client) CreateTable(ctx context.Context, uri, spec string, config CreateConfig) (*Table, error) {
	var o options
	set(&o, "format", config.Format)
	o.extra(config.Extra)
	return c.newTable(ctx, o, func(client *C.stk_client, a arguments, out **C.stk_table) C.stk_status {
		return C.stk_table_create(client, chars(uri), size(uri), chars(spec), size(spec), a.options, a.cancel, out, a.err)
	})
}

func (c *Client) newTable(ctx context.Context, o options, call func(*C.stk_client, arguments, **C.stk_table) C.stk_status) (*Table, error) {
	var native *C.stk_table
	err := c.h.call(ctx, request{options: o}, func(client *C.stk_client, a arguments) C.stk_status {
		return call(client, a, &native)
	})
	if err != nil {
		return nil, err
	}
	return &Table{
		format:       Format(C.GoString(C.stk_table_format(native))),
		capabilities: Capabilities(C.stk_table_capabilities(native)),
		h:            own(native, func(p *C.stk_table) { C.stk_table_free(p) }),
	}, nil
}

// Close frees the table. Its scans, streams and writers stay usable.
func (t *Table) Close() error { return t.h.close() }

// Format is the table's kind of storage.
func (t *Table) Format() Format { return t.format }

// Capabilities is what the table can do.
func (t *Table) Capabilities() Capabilities { return t.capabilities }

// Schema gives all columns, as a scan with these output types would.
func (t *Table) Schema(ctx context.Context, types OutputTypes) (*arrow.Schema, error) {
	var r request
	types.addTo(&r.options)
	return importSchema(func(out *C.struct_ArrowSchema) error {
		return t.h.call(ctx, r, func(table *C.stk_table, a arguments) C.stk_status {
			return C.stk_table_schema(table, a.options, a.cancel, out, a.err)
		})
	})
}

// Describe reports the columns, the snapshot and the format's layout.
func (t *Table) Describe(ctx context.Context) (json.RawMessage, error) {
	return t.h.bytes(ctx, options{}, func(table *C.stk_table, a arguments, out **C.stk_bytes) C.stk_status {
		return C.stk_table_describe(table, a.cancel, out, a.err)
	})
}

// CheckFilter succeeds if a scan would accept the filter.
func (t *Table) CheckFilter(ctx context.Context, filter Filter) error {
	return t.h.call(ctx, request{filter: filter}, func(table *C.stk_table, a arguments) C.stk_status {
		return C.stk_table_check_filter(table, a.filter, a.cancel, a.err)
	})
}
