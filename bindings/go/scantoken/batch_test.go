package scantoken

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var (
	int32s = arrow.PrimitiveTypes.Int32
	texts  = arrow.BinaryTypes.String
	pairs  = arrow.StructOf(arrow.Field{Name: "a", Type: int32s, Nullable: true}, arrow.Field{Name: "b", Type: texts, Nullable: true})

	libraryTypes = []arrow.DataType{
		arrow.Null, arrow.FixedWidthTypes.Boolean,
		arrow.PrimitiveTypes.Int8, arrow.PrimitiveTypes.Int16, int32s, arrow.PrimitiveTypes.Int64,
		arrow.PrimitiveTypes.Uint8, arrow.PrimitiveTypes.Uint16, arrow.PrimitiveTypes.Uint32, arrow.PrimitiveTypes.Uint64,
		arrow.FixedWidthTypes.Float16, arrow.PrimitiveTypes.Float32, arrow.PrimitiveTypes.Float64,
		&arrow.Decimal128Type{Precision: 38, Scale: 2}, &arrow.Decimal256Type{Precision: 76, Scale: 2},
		arrow.FixedWidthTypes.Date32, arrow.FixedWidthTypes.Time32ms, arrow.FixedWidthTypes.Time64ns,
		arrow.FixedWidthTypes.Timestamp_us, arrow.FixedWidthTypes.Duration_us, &arrow.FixedSizeBinaryType{ByteWidth: 3},
		texts, arrow.BinaryTypes.Binary, arrow.BinaryTypes.StringView, arrow.BinaryTypes.BinaryView,
		&arrow.DictionaryType{IndexType: int32s, ValueType: texts},
		&arrow.DictionaryType{IndexType: int32s, ValueType: arrow.BinaryTypes.Binary},
		pairs, arrow.ListOf(arrow.Null), arrow.ListOf(pairs), arrow.MapOf(texts, arrow.ListOf(arrow.FixedWidthTypes.Boolean)),
	}
)

// appendRandom adds one value, which at each depth is null with that chance.
func appendRandom(draw *rand.Rand, to array.Builder, nulls float64) {
	if to.Type().ID() == arrow.NULL || draw.Float64() < nulls {
		to.AppendNull()
		return
	}
	text := strings.Repeat("YWJj", draw.IntN(3)*draw.IntN(400)) // Also base64, which binary is read from.
	switch to := to.(type) {
	case *array.StructBuilder:
		to.Append(true)
		for i := range to.NumField() {
			appendRandom(draw, to.FieldBuilder(i), nulls)
		}
		return
	case *array.MapBuilder:
		to.Append(true)
		for range draw.IntN(3) {
			appendRandom(draw, to.KeyBuilder(), 0)
			appendRandom(draw, to.ItemBuilder(), nulls)
		}
		return
	case array.VarLenListLikeBuilder:
		to.Append(true)
		for range draw.IntN(3) {
			appendRandom(draw, to.ValueBuilder(), nulls)
		}
		return
	case *array.BooleanBuilder:
		text = fmt.Sprint(draw.IntN(2) == 0)
	case *array.Date32Builder:
		text = fmt.Sprintf("%d-02-03", 1900+draw.IntN(200))
	case *array.TimestampBuilder:
		text = fmt.Sprintf("%d-02-03T04:05:06Z", 1900+draw.IntN(200))
	case *array.Time32Builder, *array.Time64Builder:
		text = fmt.Sprintf("01:02:%02d", draw.IntN(60))
	case *array.DurationBuilder:
		text = fmt.Sprintf("%ds", draw.IntN(100))
	case *array.FixedSizeBinaryBuilder:
		text = fmt.Sprint(1000 + draw.IntN(9000))
	default:
		if id := to.Type().ID(); arrow.IsPrimitive(id) || arrow.IsDecimal(id) {
			text = fmt.Sprint(draw.IntN(128))
		}
	}
	succeed(to.AppendValueFromString(text))
}

func schemaOf(types ...arrow.DataType) *arrow.Schema {
	var fields []arrow.Field
	for i, of := range types {
		fields = append(fields, arrow.Field{Name: fmt.Sprint("c", i), Type: of, Nullable: true})
	}
	return arrow.NewSchema(fields, nil)
}

func randomBatch(schema *arrow.Schema, rows int, nulls float64) arrow.RecordBatch {
	draw := rand.New(rand.NewPCG(uint64(rows), 1))
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	for i, column := range builder.Fields() {
		for row := range rows {
			if schema.Field(i).Name == "id" {
				column.(*array.Int64Builder).Append(int64(row))
			} else {
				appendRandom(draw, column, nulls)
			}
		}
	}
	return builder.NewRecordBatch()
}

// exported lends a batch in the form that the library gives one.
func exported(batch arrow.RecordBatch, action func(*nativeBatch)) {
	succeed(lendArray(array.RecordToStructArray(batch), func(x *exchange) error {
		native := new(nativeBatch)
		native.array, x.array = x.array, native.array
		action(native)
		return nil
	}))
}

func (b *nativeBatch) released() bool { return b.array.release == nil }

// outline tells all of an array but its bytes. Comparing values would miss a buffer that is too long.
func outline(data arrow.ArrayData) string {
	text := fmt.Sprint(data.DataType(), data.Len(), data.Offset(), data.NullN())
	for _, buffer := range data.Buffers() {
		if buffer != nil && buffer.Len() > 0 {
			text += fmt.Sprint(" ", buffer.Len())
		}
	}
	for _, child := range data.Children() {
		text += " (" + outline(child) + ")"
	}
	if data.DataType().ID() == arrow.DICTIONARY {
		text += " [" + outline(data.Dictionary()) + "]"
	}
	return text
}

func sameBatch(t *testing.T, got, want arrow.RecordBatch) {
	t.Helper()
	equal(t, array.RecordEqual(got, want), true)
	for i, column := range got.Columns() {
		equal(t, outline(column.Data()), outline(want.Column(i).Data()))
	}
}

func TestEveryTypeIsImportedAsArrowGoWould(t *testing.T) {
	for _, of := range libraryTypes {
		t.Run(of.String(), func(t *testing.T) {
			schema := schemaOf(of, of)
			im := newImporter(schema)
			equal(t, im.known, true)
			for _, rows := range []int{1, 7, 8, 9, 200} {
				for _, nulls := range []float64{0, 0.3, 1} {
					whole := randomBatch(schema, rows, nulls)
					for _, batch := range []arrow.RecordBatch{whole, whole.NewSlice(int64(rows/3), int64(rows))} {
						exported(batch, func(ours *nativeBatch) {
							exported(batch, func(theirs *nativeBatch) {
								got, want := must(im.take(ours)), must(importAnyType(theirs, schema))
								defer want.Release()
								sameBatch(t, got, want)
								equal(t, array.RecordEqual(got, batch), true)
								got.Release()
								equal(t, ours.released(), true)
							})
						})
					}
				}
			}
		})
	}
}

func TestTheLibrarysBatchesAreImportedAsArrowGoWould(t *testing.T) {
	columns := `{"name": "id", "type": "int64"}`
	for _, name := range strings.Fields(`bool int8 int16 int32 float double decimal(9,2) decimal(38,2) string binary
		date timestamp list<struct<a:int32,b:string>> map<string,list<bool>>`) {
		columns += fmt.Sprintf(`, {"name": %q, "type": %q}`, name, name)
	}
	f := emptyTable(t, `{"primary_key": ["id"], "columns": [`+columns+`]}`)
	f.write(ModeInsert, randomBatch(must(f.table.Schema(t.Context(), OutputTypes{})), 300, 0.3))
	for _, layout := range []StringLayout{StringsPlain, StringsView, StringsDictionary} {
		for _, filter := range []Filter{{}, IsNull("string"), Eq("string", ""), Gt("int8", 50)} {
			token := f.token(ScanConfig{Filter: filter, BatchRows: 77, Types: OutputTypes{Strings: layout}})
			ours, theirs := f.open(token), f.open(token)
			theirs.importer.known = false
			batches := 0
			for ; ours.Next() && theirs.Next(); batches++ {
				sameBatch(t, ours.RecordBatch(), theirs.RecordBatch())
			}
			equal(t, []any{ours.importer.known, batches > 0, ours.Err(), theirs.Err()}, []any{true, true, nil, nil})
		}
	}
}

func TestATypeFromANewerLibraryIsLeftToArrowGo(t *testing.T) {
	for _, of := range []arrow.DataType{arrow.BinaryTypes.LargeString, arrow.ListOf(arrow.LargeListOf(int32s))} {
		batch := randomBatch(schemaOf(int32s, of), 20, 0.3)
		im := newImporter(batch.Schema())
		exported(batch, func(native *nativeBatch) {
			got := must(im.take(native))
			defer got.Release()
			equal(t, array.RecordEqual(got, batch), true)
		})
	}
}

func TestAnyRetainedPartKeepsTheBatchUntilItsRelease(t *testing.T) {
	type part interface {
		Retain()
		Release()
	}
	source := randomBatch(schemaOf(texts, arrow.ListOf(pairs), &arrow.DictionaryType{IndexType: int32s, ValueType: texts}), 20, 0.3)
	im := newImporter(source.Schema())
	for name, pick := range map[string]func(arrow.RecordBatch) part{
		"batch":      func(b arrow.RecordBatch) part { return b },
		"column":     func(b arrow.RecordBatch) part { return b.Column(0) },
		"buffer":     func(b arrow.RecordBatch) part { return b.Column(0).Data().Buffers()[2] },
		"child":      func(b arrow.RecordBatch) part { return b.Column(1).Data().Children()[0].Children()[1] },
		"dictionary": func(b arrow.RecordBatch) part { return b.Column(2).Data().Dictionary() },
	} {
		t.Run(name, func(t *testing.T) {
			exported(source, func(native *nativeBatch) {
				batch := must(im.take(native))
				kept := pick(batch)
				kept.Retain()
				batch.Release()
				equal(t, native.released(), false)
				kept.Release()
				equal(t, native.released(), true)
			})
		})
	}
}

func TestColumnsKeptByOtherGoroutinesStayRightAndAreThenFreed(t *testing.T) {
	token := tableOf(t, 20_000).token(ScanConfig{BatchRows: 500})
	client := newClient(t, ClientConfig{MemoryLimit: 4 << 20})
	for range 30 {
		reader := must(client.Open(t.Context(), token))
		var group sync.WaitGroup
		readerGone := make(chan struct{})
		for first := 0; reader.Next(); first += 500 {
			names := reader.RecordBatch().Column(1).(*array.String)
			names.Retain()
			want := fmt.Sprint("row ", first+499)
			group.Go(func() {
				defer names.Release()
				<-readerGone
				equal(t, names.Value(499), want)
			})
		}
		succeed(reader.Err())
		reader.Release()
		runtime.GC()
		close(readerGone)
		group.Wait()
	}
}
