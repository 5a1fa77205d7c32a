package scantoken

/*
#include <scantoken/scantoken.h>

// These take bytes, since for each batch cgo would search the structs for Go pointers.

static stk_status next_array(stk_scanner* scanner, int64_t max_rows, char* array, char* error) {
	return stk_scanner_next(scanner, max_rows, (struct ArrowArray*)array, (stk_error**)error);
}

static void release_array(char* bytes) {
	struct ArrowArray* array = (struct ArrowArray*)bytes;
	array->release(array);
}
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

func bytesOf[T any](value *T) *C.char { return (*C.char)(unsafe.Pointer(value)) }

func (b *nativeBatch) fill(scanner *C.stk_scanner, maxRows int64, e errorOut) C.stk_status {
	return C.next_array(scanner, C.int64_t(maxRows), bytesOf(&b.array), bytesOf(e))
}

func (*nativeBatch) Allocate(int) []byte { panic("scantoken: a batch's buffers are read-only") }
func (*nativeBatch) Reallocate(int, []byte) []byte {
	panic("scantoken: a batch's buffers are read-only")
}

func (b *nativeBatch) Free([]byte) {
	if b.references.Add(-1) == 0 {
		C.release_array(bytesOf(&b.array))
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
	arrays  slab[array.Data]
	buffers slab[memory.Buffer]
	lists   slab[*memory.Buffer]
}

// slab hands out zeroed values from larger allocations. A batch needs several for each column, and
// after a batch is decoded the allocator's own state has left the processor's cache.
type slab[T any] []T

func (s *slab[T]) take(count int) []T {
	if len(*s) < count {
		*s = make([]T, max(count, 64))
	}
	taken := (*s)[:count:count]
	*s = (*s)[count:]
	return taken
}

func newImporter(schema *arrow.Schema) importer {
	layouts, known := layoutsOf(schema.Fields())
	return importer{schema: schema, layouts: layouts, known: known, columns: make([]arrow.Array, len(layouts))}
}

// take owns native from here on, even if it fails.
func (im *importer) take(native *nativeBatch) (arrow.RecordBatch, error) {
	if !im.known {
		return importAnyType(native, im.schema)
	}
	native.references.Store(1)
	defer native.Free(nil)
	for i, child := range unsafe.Slice(native.array.children, native.array.n_children) {
		im.columns[i] = array.MakeFromData(im.data(native, &im.layouts[i], child))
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

// data wraps one of a batch's arrays, and leaves it to its owner to take the first reference.
func (im *importer) data(native *nativeBatch, l *layout, from *C.struct_ArrowArray) *array.Data {
	var children []arrow.ArrayData
	for i, child := range unsafe.Slice(from.children, from.n_children) {
		children = append(children, im.data(native, &l.children[i], child))
	}
	buffers := im.buffersOf(native, l, from)
	data := &im.arrays.take(1)[0]
	data.Reset(l.of, int(from.length), buffers, children, int(from.null_count), int(from.offset))
	memory.ReleaseBuffers(buffers)
	if l.shape == indexed {
		data.SetDictionary(im.data(native, &l.children[0], from.dictionary))
	}
	return data
}

// buffersOf wraps an array's buffers. The C structs tell no buffer's size, so the layout does.
func (im *importer) buffersOf(native *nativeBatch, l *layout, from *C.struct_ArrowArray) []*memory.Buffer {
	if l.shape == allNull {
		return im.lists.take(1)
	}
	starts := unsafe.Slice(from.buffers, from.n_buffers)
	buffers := im.lists.take(len(starts))
	wrap := func(i, bytes int) { buffers[i] = im.buffer(native, starts[i], bytes) }
	end := int(from.offset + from.length)
	if starts[0] != nil {
		wrap(0, (end+7)/8)
	}
	switch l.shape {
	case fixedWidth, indexed:
		wrap(1, (end*l.bits+7)/8)
	case listed:
		wrap(1, (end+1)*4)
	case varWidth:
		wrap(1, (end+1)*4)
		wrap(2, int(unsafe.Slice((*int32)(starts[1]), end+1)[end]))
	case viewed:
		wrap(1, end*arrow.ViewHeaderSizeBytes)
		last := len(starts) - 1
		for i, bytes := range unsafe.Slice((*int64)(starts[last]), last-2) {
			wrap(2+i, int(bytes))
		}
		return buffers[:last]
	}
	return buffers
}

func (im *importer) buffer(native *nativeBatch, start unsafe.Pointer, bytes int) *memory.Buffer {
	if bytes == 0 {
		return memory.NewBufferBytes([]byte{})
	}
	native.references.Add(1)
	buffer := &im.buffers.take(1)[0]
	*buffer = *memory.NewBufferWithAllocator(unsafe.Slice((*byte)(start), bytes), native)
	return buffer
}

func releaseAll[T interface{ Release() }](values []T) {
	for _, value := range values {
		value.Release()
	}
}
