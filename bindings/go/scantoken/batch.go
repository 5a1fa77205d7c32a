package scantoken

/*
#include <scantoken/scantoken.h>

static void release_array(struct ArrowArray* array) { array->release(array); }
*/
import "C"

import (
	"sync/atomic"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/cdata"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// nativeBatch is a batch from the library, which is released with the last buffer that points into
// it. It is those buffers' memory.Allocator only to be told of their release.
type nativeBatch struct {
	array      C.struct_ArrowArray
	references atomic.Int64
}

func (*nativeBatch) Allocate(int) []byte { panic("scantoken: a batch's buffers are read-only") }
func (*nativeBatch) Reallocate(int, []byte) []byte {
	panic("scantoken: a batch's buffers are read-only")
}

func (b *nativeBatch) Free([]byte) {
	if b.references.Add(-1) == 0 {
		C.release_array(&b.array)
		b.array = C.struct_ArrowArray{} // The collector must not follow pointers to freed memory.
	}
}

// importer turns native batches of one schema into arrow-go's, without copying. It works out the
// types' layouts once, where arrow-go's own import would for each batch.
type importer struct {
	schema  *arrow.Schema
	layouts []layout
	known   bool          // Every type has a layout. A newer library may give one that has not.
	columns []arrow.Array // Scratch.
}

func newImporter(schema *arrow.Schema) importer {
	layouts, known := layoutsOf(schema.Fields())
	return importer{schema, layouts, known, make([]arrow.Array, schema.NumFields())}
}

// take owns native from here on, even if it fails.
func (im *importer) take(native *nativeBatch) (arrow.RecordBatch, error) {
	if !im.known {
		return importAnyType(native, im.schema)
	}
	native.references.Store(1)
	defer native.Free(nil)
	for i, child := range unsafe.Slice(native.array.children, native.array.n_children) {
		data := native.data(&im.layouts[i], child)
		im.columns[i] = array.MakeFromData(data)
		data.Release()
	}
	batch := array.NewRecordBatch(im.schema, im.columns, int64(native.array.length))
	releaseAll(im.columns)
	clear(im.columns)
	return batch, nil
}

func importAnyType(native *nativeBatch, schema *arrow.Schema) (arrow.RecordBatch, error) {
	x := newExchange()
	defer x.free()
	x.array, native.array = native.array, C.struct_ArrowArray{}
	rows, err := cdata.ImportCArrayWithType(x.cArray(), arrow.StructOf(schema.Fields()...))
	if err != nil {
		return nil, errorf(ErrUnsupported, "arrow-go cannot import a batch: %v", err)
	}
	defer rows.Release()
	return array.RecordFromStructArray(rows.(*array.Struct), schema), nil
}

// shape says which buffers follow an array's validity bitmap.
type shape uint8

const (
	allNull      shape = iota // None, and no bitmap either.
	onlyChildren              // None.
	fixedWidth                // Values.
	indexed                   // Indices into a dictionary.
	listed                    // 32-bit offsets into a child.
	varWidth                  // 32-bit offsets, and bytes.
	viewed                    // Views, any number of byte buffers, and those buffers' sizes.
)

type layout struct {
	of       arrow.DataType
	shape    shape
	bits     int      // Of one value or index.
	children []layout // Of a dictionary, its values.
}

func layoutsOf(fields []arrow.Field) (layouts []layout, known bool) {
	layouts = make([]layout, len(fields))
	for i, field := range fields {
		l := &layouts[i]
		l.of = field.Type
		var children []arrow.Field
		switch of := field.Type.(type) {
		case *arrow.NullType:
			l.shape = allNull
		case *arrow.StructType:
			l.shape, children = onlyChildren, of.Fields()
		case *arrow.ListType:
			l.shape, children = listed, of.Fields()
		case *arrow.MapType:
			l.shape, children = listed, of.Fields()
		case *arrow.StringType, *arrow.BinaryType:
			l.shape = varWidth
		case *arrow.StringViewType, *arrow.BinaryViewType:
			l.shape = viewed
		case *arrow.DictionaryType:
			l.shape, l.bits, children = indexed, of.BitWidth(), []arrow.Field{{Type: of.ValueType}}
		case arrow.FixedWidthDataType:
			l.shape, l.bits = fixedWidth, of.BitWidth()
		default:
			return nil, false
		}
		if l.children, known = layoutsOf(children); !known {
			return nil, false
		}
	}
	return layouts, true
}

// data wraps one of the batch's arrays. The C structs tell no buffer's size, so the layout does.
func (b *nativeBatch) data(l *layout, from *C.struct_ArrowArray) *array.Data {
	length, offset, nulls := int(from.length), int(from.offset), int(from.null_count)
	if l.shape == allNull {
		return array.NewData(l.of, length, []*memory.Buffer{nil}, nil, length, offset)
	}
	end := offset + length
	starts := unsafe.Slice(from.buffers, from.n_buffers)
	buffers := make([]*memory.Buffer, 1, len(starts))
	if starts[0] != nil {
		buffers[0] = b.buffer(starts[0], (end+7)/8)
	}
	switch l.shape {
	case fixedWidth, indexed:
		buffers = append(buffers, b.buffer(starts[1], (end*l.bits+7)/8))
	case listed:
		buffers = append(buffers, b.buffer(starts[1], (end+1)*4))
	case varWidth:
		bytes := int(unsafe.Slice((*int32)(starts[1]), end+1)[end])
		buffers = append(buffers, b.buffer(starts[1], (end+1)*4), b.buffer(starts[2], bytes))
	case viewed:
		buffers = append(buffers, b.buffer(starts[1], end*arrow.ViewHeaderSizeBytes))
		for i, bytes := range unsafe.Slice((*int64)(starts[len(starts)-1]), len(starts)-3) {
			buffers = append(buffers, b.buffer(starts[2+i], int(bytes)))
		}
	}
	defer memory.ReleaseBuffers(buffers)

	if l.shape == indexed {
		dictionary := b.data(&l.children[0], from.dictionary)
		defer dictionary.Release()
		return array.NewDataWithDictionary(l.of, length, buffers, nulls, offset, dictionary)
	}
	var children []arrow.ArrayData
	for i, child := range unsafe.Slice(from.children, from.n_children) {
		children = append(children, b.data(&l.children[i], child))
	}
	defer releaseAll(children)
	return array.NewData(l.of, length, buffers, children, nulls, offset)
}

func (b *nativeBatch) buffer(start unsafe.Pointer, bytes int) *memory.Buffer {
	if bytes == 0 {
		return memory.NewBufferBytes([]byte{})
	}
	b.references.Add(1)
	return memory.NewBufferWithAllocator(unsafe.Slice((*byte)(start), bytes), b)
}

func releaseAll[T interface{ Release() }](values []T) {
	for _, value := range values {
		value.Release()
	}
}
