package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
)

// Option is a key and value as the C API takes them, for a setting that has no field in a config.
type Option struct{ Key, Value string }

// growing, as a struct's first field, lets later releases add fields of any type: a literal must name
// its fields, and the structs cannot be compared.
type growing [0]func()

// Snapshot names a state of a table. The zero value is the default.
type Snapshot struct{ text string }

// AtVersion is the snapshot with that number.
func AtVersion(version int64) Snapshot { return Snapshot{strconv.FormatInt(version, 10)} }

// AsOf is the snapshot that was newest at a time.
func AsOf(when time.Time) Snapshot { return Snapshot{timeText(when.Truncate(time.Microsecond))} }

// Latest is the snapshot that is newest when a token is opened or a stream begins.
func Latest() Snapshot { return Snapshot{"latest"} }

func timeText(when time.Time) string { return when.UTC().Format(time.RFC3339Nano) }

// Key is a primary key, or its first columns. It holds integers, strings, []byte, [Decimal],
// [json.Number], [time.Time] and [arrow.Date32].
type Key []any

// options collects a config's fields, leaving out those that are zero.
type options struct {
	pairs []Option
	err   error
}

func (o *options) add(key string, values ...string) {
	for _, value := range values {
		o.pairs = append(o.pairs, Option{key, value})
	}
}

func (o *options) extra(pairs []Option) { o.pairs = append(o.pairs, pairs...) }

func set[T comparable](o *options, key string, value T) {
	var zero T
	if value != zero {
		setGiven(o, key, &value)
	}
}

func setGiven[T any](o *options, key string, value *T) {
	if value == nil {
		return
	}
	if duration, ok := any(*value).(time.Duration); ok {
		o.add(key, durationText(duration))
	} else {
		o.add(key, fmt.Sprint(*value))
	}
}

// durationText rounds away from zero, so that nothing short becomes nothing at all.
func durationText(duration time.Duration) string {
	count, rest := duration.Milliseconds(), duration%time.Millisecond
	if rest > 0 {
		count++
	} else if rest < 0 {
		count--
	}
	return fmt.Sprintf("%dms", count)
}

func (o *options) key(name string, key Key) {
	if key == nil {
		return
	}
	values := make([]any, len(key))
	for i, value := range key {
		values[i] = value
		switch value := value.(type) {
		case int, int8, int16, int32, int64, uint, uint8, uint16, uint32, uint64, Decimal, json.Number, arrow.Date32:
		case []byte:
			values[i] = hex.EncodeToString(value)
		case time.Time:
			values[i] = timeText(value)
		case string:
			// Marshal would replace the bad bytes, and so name another key.
			if !utf8.ValidString(value) {
				o.err = errorf(ErrInvalidArgument, "%s: %q is not UTF-8", name, value)
			}
		default:
			// Its JSON could name another key: a float is rounded, and an arrow.Timestamp has no unit.
			o.err = errorf(ErrInvalidArgument, "%s: a key cannot hold a value of type %T", name, value)
		}
	}
	text, err := json.Marshal(values)
	if err != nil {
		o.err = errorf(ErrInvalidArgument, "%s: %v", name, err)
	}
	o.add(name, string(text))
}

func (o options) build() (native *C.stk_options, err error) {
	if o.err != nil || len(o.pairs) == 0 {
		return nil, o.err
	}
	err = check(func(e errorOut) C.stk_status {
		status := C.stk_options_new(&native, e)
		for _, p := range o.pairs {
			if status == C.STK_OK {
				status = C.stk_options_add(native, chars(p.Key), size(p.Key), chars(p.Value), size(p.Value), e)
			}
		}
		return status
	})
	if err != nil {
		C.stk_options_free(native)
		return nil, err
	}
	return native, nil
}
