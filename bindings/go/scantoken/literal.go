package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"cmp"
	"reflect"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
)

// Decimal is an exact number of any size, such as "-12.50".
type Decimal string

// Null is SQL's NULL.
type Null struct{}

// Literal is what a column can be compared with.
type Literal interface {
	bool | int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 |
		float32 | float64 | string | []byte | time.Time | arrow.Date32 | Decimal | Null
}

type binary string

// normalize gives an immutable copy of a Literal, in one of the types that addValue takes.
func normalize(literal any) any {
	switch value := reflect.ValueOf(literal); literal.(type) {
	case int, int8, int16, int32:
		return value.Int()
	case uint, uint8, uint16, uint32, uint64:
		return Decimal(strconv.FormatUint(value.Uint(), 10))
	case float32:
		return value.Float()
	case []byte:
		return binary(value.Bytes())
	}
	return literal
}

func addValue(list *C.stk_values, value any) error {
	var unknown error
	err := check(func(e errorOut) C.stk_status {
		switch value := value.(type) {
		case bool:
			if value {
				return C.stk_values_add_bool(list, 1, e)
			}
			return C.stk_values_add_bool(list, 0, e)
		case int64:
			return C.stk_values_add_int64(list, C.int64_t(value), e)
		case float64:
			return C.stk_values_add_double(list, C.double(value), e)
		case Decimal:
			return C.stk_values_add_decimal(list, chars(string(value)), size(string(value)), e)
		case string:
			return C.stk_values_add_text(list, chars(value), size(value), e)
		case binary:
			return C.stk_values_add_binary(list, octets(string(value)), size(string(value)), e)
		case arrow.Date32:
			return C.stk_values_add_date(list, C.int32_t(value), e)
		case time.Time:
			return C.stk_values_add_timestamp(list, C.int64_t(value.Unix()), C.int32_t(value.Nanosecond()), e)
		case Null, nil:
			return C.stk_values_add_null(list, e)
		}
		unknown = errorf(ErrInvalidArgument, "a filter cannot hold a value of type %T: see Literal", value)
		return C.STK_OK
	})
	return cmp.Or(err, unknown)
}
