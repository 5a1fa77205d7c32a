package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"encoding/json"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
)

// Token is one part of a scan, for any process to read. It is an immutable value that holds no
// native memory. It marshals to bytes, or to one line of base64, and so works in JSON and gob.
type Token struct {
	data        string
	id, rootID  string
	hosts       []string
	rows, bytes int64
	canResume   bool
}

// takeToken copies and frees a native token. Of nil it gives the zero Token.
func takeToken(native *C.stk_token) Token {
	if native == nil {
		return Token{}
	}
	defer C.stk_token_free(native)
	token := Token{
		data:      C.GoStringN((*C.char)(unsafe.Pointer(C.stk_token_data(native))), C.int(C.stk_token_size(native))),
		id:        C.GoString(C.stk_token_id(native)),
		rootID:    C.GoString(C.stk_token_root_id(native)),
		rows:      int64(C.stk_token_estimated_rows(native)),
		bytes:     int64(C.stk_token_estimated_bytes(native)),
		canResume: C.stk_token_can_resume(native) != 0,
	}
	for i := range C.stk_token_host_count(native) {
		token.hosts = append(token.hosts, C.GoString(C.stk_token_host(native, i)))
	}
	return token
}

func newToken(call func(**C.stk_token, errorOut) C.stk_status) (Token, error) {
	var out *C.stk_token
	err := check(func(e errorOut) C.stk_status { return call(&out, e) })
	return takeToken(out), err
}

// use lends the token's native form to action.
func (t Token) use(action func(*C.stk_token) error) error {
	var native *C.stk_token
	err := check(func(e errorOut) C.stk_status {
		return C.stk_token_parse(octets(t.data), size(t.data), &native, e)
	})
	if err != nil {
		return err
	}
	defer C.stk_token_free(native)
	return action(native)
}

func (t Token) render(call func(*C.stk_token, **C.stk_bytes, errorOut) C.stk_status) ([]byte, error) {
	var out *C.stk_bytes
	err := t.use(func(native *C.stk_token) error {
		return check(func(e errorOut) C.stk_status { return call(native, &out, e) })
	})
	return takeBytes(out), err
}

// ParseToken reads the text form. It does no I/O, and damage is [ErrInvalidToken].
func ParseToken(text string) (Token, error) {
	return newToken(func(out **C.stk_token, e errorOut) C.stk_status {
		return C.stk_token_parse_text(chars(text), size(text), out, e)
	})
}

// MarshalText gives one line of base64.
func (t Token) MarshalText() ([]byte, error) {
	return t.render(func(native *C.stk_token, out **C.stk_bytes, e errorOut) C.stk_status {
		return C.stk_token_text(native, out, e)
	})
}

// String is the text form, which [ParseToken] reads. That of the zero Token is empty.
func (t Token) String() string {
	text, _ := t.MarshalText()
	return string(text)
}

// UnmarshalText is [ParseToken]. A failure leaves the zero Token, which cannot be opened.
func (t *Token) UnmarshalText(text []byte) (err error) {
	*t, err = ParseToken(string(text))
	return err
}

// MarshalBinary gives the token's bytes.
func (t Token) MarshalBinary() ([]byte, error) {
	if t.data == "" {
		return nil, errorf(ErrInvalidToken, "the token is empty")
	}
	return []byte(t.data), nil
}

// UnmarshalBinary checks and copies untrusted bytes. A failure leaves the zero Token.
func (t *Token) UnmarshalBinary(bytes []byte) (err error) {
	data := string(bytes)
	*t, err = newToken(func(out **C.stk_token, e errorOut) C.stk_status {
		return C.stk_token_parse(octets(data), size(data), out, e)
	})
	return err
}

// ID is 32 hex digits that follow from the token's contents.
func (t Token) ID() string { return t.id }

// RootID is the ID of the planned token that this one was split, narrowed or resumed from, or its own.
func (t Token) RootID() string { return t.rootID }

// Hosts lists where to run the token, best first.
func (t Token) Hosts() []string { return slices.Clone(t.hosts) }

// EstimatedRows is the number of rows that pruning left.
func (t Token) EstimatedRows() int64 { return t.rows }

// EstimatedBytes is their decoded size.
func (t Token) EstimatedBytes() int64 { return t.bytes }

// CanResume tells whether a reader of the token can give a checkpoint.
func (t Token) CanResume() bool { return t.canResume }

// Schema is the schema of the token's batches. It does no I/O.
func (t Token) Schema() (*arrow.Schema, error) {
	return importSchema(func(out *C.struct_ArrowSchema) error {
		return t.use(func(native *C.stk_token) error {
			return check(func(e errorOut) C.stk_status { return C.stk_token_schema(native, out, e) })
		})
	})
}

// Inspect shows the token's table, columns, filter, snapshot and range. It does no I/O.
func (t Token) Inspect() (json.RawMessage, error) {
	return t.render(func(native *C.stk_token, out **C.stk_bytes, e errorOut) C.stk_status {
		return C.stk_token_inspect(native, out, e)
	})
}
