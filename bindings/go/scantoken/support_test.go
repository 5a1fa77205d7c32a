package scantoken

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

const spec = `{"columns": [{"name": "id", "type": "int64"}, {"name": "name", "type": "string"}],
	"primary_key": ["id"]}`

var idAndName = arrow.NewSchema([]arrow.Field{
	{Name: "id", Type: arrow.PrimitiveTypes.Int64},
	{Name: "name", Type: arrow.BinaryTypes.String, Nullable: true},
}, nil)

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	succeed(err)
	return value
}

func failure[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %.300s, want %.300s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func failsWith(t *testing.T, err error, wanted ...error) {
	t.Helper()
	for _, want := range wanted {
		if !errors.Is(err, want) {
			t.Errorf("got the error %v, want %v", err, want)
		}
	}
}

func contains[T ~string | ~[]byte](t *testing.T, text T, part string) {
	t.Helper()
	if !strings.Contains(string(text), part) {
		t.Errorf("%q is not in %s", part, text)
	}
}

func span(from, to int64) (ids []int64) {
	for id := from; id < to; id++ {
		ids = append(ids, id)
	}
	return ids
}

func batchOf(ids ...int64) arrow.RecordBatch {
	builder := array.NewRecordBuilder(memory.DefaultAllocator, idAndName)
	defer builder.Release()
	for _, id := range ids {
		builder.Field(0).(*array.Int64Builder).Append(id)
		builder.Field(1).(*array.StringBuilder).Append(fmt.Sprint("row ", id))
	}
	return builder.NewRecordBatch()
}

func batchFromJSON(schema *arrow.Schema, rows string) arrow.RecordBatch {
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(rows))
	return must(batch, err)
}

func idsIn(batch arrow.RecordBatch) []int64 {
	return slices.Clone(batch.Column(0).(*array.Int64).Int64Values())
}

func drain(reader *Reader) (ids []int64) {
	for reader.Next() {
		ids = append(ids, idsIn(reader.RecordBatch())...)
	}
	return ids
}

func descriptors() int { return len(must(os.ReadDir("/proc/self/fd"))) }

// fixture is a tablets table whose first column is the key "id".
type fixture struct {
	*testing.T
	client *Client
	table  *Table
	path   string
}

func newClient(t *testing.T, config ClientConfig) *Client {
	client := must(NewClient(config))
	t.Cleanup(func() { client.Close() })
	return client
}

func emptyTable(t *testing.T, spec string) fixture {
	f := fixture{T: t, client: newClient(t, ClientConfig{}), path: t.TempDir() + "/table"}
	f.table = must(f.client.CreateTable(t.Context(), f.path, spec, CreateConfig{}))
	t.Cleanup(func() { f.table.Close() })
	return f
}

func tableOf(t *testing.T, rows int64) fixture {
	f := emptyTable(t, spec)
	f.write(ModeInsert, batchOf(span(0, rows)...))
	return f
}

func (f fixture) stage(mode WriteMode, batch arrow.RecordBatch) []Stage {
	writer := must(f.table.NewWriter(f.Context(), WriterConfig{Mode: mode}))
	defer writer.Close()
	succeed(writer.Write(batch))
	return []Stage{must(writer.Stage())}
}

func (f fixture) write(mode WriteMode, batch arrow.RecordBatch) Commit {
	return must(f.table.Commit(f.Context(), f.stage(mode, batch), CommitConfig{}))
}

func (f fixture) token(config ScanConfig) Token { return must(f.table.Plan(f.Context(), config))[0] }

func (f fixture) open(token Token) *Reader {
	reader := must(f.client.Open(f.Context(), token))
	f.Cleanup(reader.Release)
	return reader
}

func (f fixture) read(tokens ...Token) (ids []int64) {
	for _, token := range tokens {
		reader := f.open(token)
		ids = append(ids, drain(reader)...)
		succeed(reader.Err())
	}
	slices.Sort(ids)
	return ids
}

func (f fixture) ids(config ScanConfig) []int64 {
	return f.read(must(f.table.Plan(f.Context(), config))...)
}
