package scantoken

/*
#include <stdlib.h>
#include <scantoken/scantoken.h>
*/
import "C"

import (
	"runtime"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/cdata"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// exchange is a pair of Arrow's C structs. It lives in zeroed C memory, which the collector ignores.
type exchange struct {
	schema C.struct_ArrowSchema
	array  C.struct_ArrowArray
}

func newExchange() *exchange {
	x := (*exchange)(C.malloc(C.size_t(unsafe.Sizeof(exchange{}))))
	clear(unsafe.Slice((*byte)(unsafe.Pointer(x)), unsafe.Sizeof(exchange{})))
	return x
}

// free also releases whatever nobody has taken.
func (x *exchange) free() {
	if x.schema.release != nil {
		cdata.ReleaseCArrowSchema(x.cSchema())
	}
	if x.array.release != nil {
		cdata.ReleaseCArrowArray(x.cArray())
	}
	C.free(unsafe.Pointer(x))
}

func (x *exchange) cSchema() *cdata.CArrowSchema {
	return (*cdata.CArrowSchema)(unsafe.Pointer(&x.schema))
}

func (x *exchange) cArray() *cdata.CArrowArray {
	return (*cdata.CArrowArray)(unsafe.Pointer(&x.array))
}

func importSchema(fill func(*C.struct_ArrowSchema) error) (*arrow.Schema, error) {
	x := newExchange()
	defer x.free()
	if err := fill(&x.schema); err != nil {
		return nil, err
	}
	schema, err := cdata.ImportCArrowSchema(x.cSchema())
	if err != nil {
		return nil, errorf(ErrUnsupported, "arrow-go cannot import the schema: %v", err)
	}
	return schema, nil
}

// lendArray exports values for a call that releases them before it returns.
func lendArray(values arrow.Array, call func(*exchange) error) error {
	// arrow-go exports a sliced struct with its offset applied twice.
	if hasSlicedStruct(values.Data()) {
		whole, err := array.Concatenate([]arrow.Array{values}, memory.DefaultAllocator)
		if err != nil {
			return errorf(ErrUnsupported, "arrow-go cannot copy a sliced struct: %v", err)
		}
		defer whole.Release()
		values = whole
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pin(&pinner, values.Data())
	x := newExchange()
	defer x.free()
	cdata.ExportArrowArray(values, x.cArray(), x.cSchema())
	return call(x)
}

func hasSlicedStruct(data arrow.ArrayData) bool {
	return data.DataType().ID() == arrow.STRUCT && data.Offset() != 0 ||
		slices.ContainsFunc(data.Children(), hasSlicedStruct)
}

// pin makes it legal for C memory to point at the buffers, which arrow-go's export leaves undone.
func pin(pinner *runtime.Pinner, data arrow.ArrayData) {
	for _, buffer := range data.Buffers() {
		if buffer != nil && buffer.Len() > 0 {
			pinner.Pin(&buffer.Bytes()[0])
		}
	}
	for _, child := range data.Children() {
		pin(pinner, child)
	}
	if dictionary, ok := data.Dictionary().(*array.Data); ok && dictionary != nil {
		pin(pinner, dictionary)
	}
}
