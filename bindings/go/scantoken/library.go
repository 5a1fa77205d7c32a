// Package scantoken plans a table scan into tokens, and turns a token into Arrow batches in any
// process.
//
// [Token], [Filter], [Offset], [Stage] and the configs are plain values. [Client], [Table], [Scan],
// [Stream] and [Writer] must be closed, and a [Reader] released, in any order. Close cancels the
// calls in flight and waits for them; after it, calls fail with [ErrClosed]. Every method may be
// called from any goroutine.
//
// In a config, a field's zero value asks for the library's default, and Extra passes options that
// have no field. Later releases add fields, so a config's literal must name those that it sets.
package scantoken

/*
#cgo pkg-config: scantoken
#include <scantoken/scantoken.h>

#if STK_VERSION_NUMBER < 1000000
#error "scantoken is too old: install 1.0.0 or later, and put its lib/pkgconfig in PKG_CONFIG_PATH"
#endif
*/
import "C"

import (
	"fmt"
	"sync"
	"unsafe"
)

const oldestLibrary = 1_000_000

// LibraryVersion is the version of the native library that was loaded, such as "1.0.0".
func LibraryVersion() string { return C.GoString(C.stk_version()) }

var checkLibrary = sync.OnceValue(func() error {
	if C.stk_version_number() >= oldestLibrary {
		return nil
	}
	return &Error{Status: ErrNeedsUpgrade, Message: fmt.Sprintf(
		"libscantoken %s is too old: install 1.0.0 or later, put its lib/pkgconfig in "+
			"PKG_CONFIG_PATH, and rebuild with `go build -a`", LibraryVersion())}
})

// chars lends the bytes of text to one native call.
func chars(text string) *C.char {
	if text == "" {
		return nil
	}
	return (*C.char)(unsafe.Pointer(unsafe.StringData(text)))
}

func octets(data string) *C.uint8_t { return (*C.uint8_t)(unsafe.Pointer(chars(data))) }

func size(text string) C.size_t { return C.size_t(len(text)) }

// takeBytes copies and frees what a call returned. It gives nil after a failure.
func takeBytes(bytes *C.stk_bytes) []byte {
	if bytes == nil {
		return nil
	}
	defer C.stk_bytes_free(bytes)
	return C.GoBytes(unsafe.Pointer(C.stk_bytes_data(bytes)), C.int(C.stk_bytes_size(bytes)))
}
