package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
)

// Filter is an immutable condition on rows, which a scan applies exactly. The zero value passes
// every row. A fault in a filter is reported by the call that is given it.
//
// Columns are named as in filter text: a.b is a struct field. See [Quote].
type Filter struct {
	node func() (*C.stk_filter, error)
}

// Decimal is an exact number of any size, such as "-12.50".
type Decimal string

// Null is SQL's NULL.
type Null struct{}

// Literal is what a column can be compared with.
type Literal interface {
	bool | int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 |
		float32 | float64 | string | []byte | time.Time | arrow.Date32 | Decimal | Null
}

// Quote names a column, or a field within one, whatever characters the names have.
func Quote(path ...string) string {
	quoted := make([]string, len(path))
	for i, name := range path {
		quoted[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return strings.Join(quoted, ".")
}

// Where is a filter in text, such as "total > 100 AND kind IN ('a', 'b')".
func Where(text string) Filter {
	return Filter{func() (*C.stk_filter, error) {
		return newFilter(func(out **C.stk_filter, e errorOut) C.stk_status {
			return C.stk_filter_parse(chars(text), size(text), out, e)
		})
	}}
}

// Eq is column = value.
func Eq[T Literal](column string, value T) Filter { return compare(column, C.STK_OP_EQUAL, value) }

// Ne is column != value.
func Ne[T Literal](column string, value T) Filter { return compare(column, C.STK_OP_NOT_EQUAL, value) }

// Lt is column < value.
func Lt[T Literal](column string, value T) Filter { return compare(column, C.STK_OP_LESS, value) }

// Le is column <= value.
func Le[T Literal](column string, value T) Filter { return compare(column, C.STK_OP_LESS_EQUAL, value) }

// Gt is column > value.
func Gt[T Literal](column string, value T) Filter { return compare(column, C.STK_OP_GREATER, value) }

// Ge is column >= value.
func Ge[T Literal](column string, value T) Filter {
	return compare(column, C.STK_OP_GREATER_EQUAL, value)
}

// NullSafeEq is column <=> value, for which null equals null.
func NullSafeEq[T Literal](column string, value T) Filter {
	return compare(column, C.STK_OP_NULL_SAFE_EQUAL, value)
}

// In passes rows whose column equals one of the values.
func In[T Literal](column string, values ...T) Filter { return compare(column, C.STK_OP_IN, values...) }

// InArray is [In] for the rows of an array, which must not be released while the filter is in use.
func InArray(column string, values arrow.Array) Filter {
	return test(column, C.STK_OP_IN, func(list *C.stk_values) error {
		if values == nil {
			return errorf(ErrInvalidArgument, "the array of values for %s is nil", column)
		}
		return lendArray(values, func(x *exchange) error {
			return check(func(e errorOut) C.stk_status {
				return C.stk_values_add_array(list, &x.schema, &x.array, e)
			})
		})
	})
}

// Between includes both ends.
func Between[T Literal](column string, low, high T) Filter {
	return compare(column, C.STK_OP_BETWEEN, low, high)
}

// IsNull passes rows whose column is null.
func IsNull(column string) Filter { return compare[Null](column, C.STK_OP_IS_NULL) }

// Like matches a pattern with %, _ and backslash escapes.
func Like(column, pattern string) Filter { return compare(column, C.STK_OP_LIKE, pattern) }

// StartsWith matches a literal prefix.
func StartsWith(column, prefix string) Filter { return compare(column, C.STK_OP_STARTS_WITH, prefix) }

// And passes rows that pass all the filters; of none, every row.
func And(filters ...Filter) Filter {
	return combine(filters, func(parts **C.stk_filter, out **C.stk_filter, e errorOut) C.stk_status {
		return C.stk_filter_and(parts, C.size_t(len(filters)), out, e)
	})
}

// Or passes rows that pass any of the filters; of none, no row.
func Or(filters ...Filter) Filter {
	return combine(filters, func(parts **C.stk_filter, out **C.stk_filter, e errorOut) C.stk_status {
		return C.stk_filter_or(parts, C.size_t(len(filters)), out, e)
	})
}

// Not passes rows for which filter is false, and so not those for which it is null.
func Not(filter Filter) Filter {
	return combine([]Filter{filter}, func(parts **C.stk_filter, out **C.stk_filter, e errorOut) C.stk_status {
		return C.stk_filter_not(*parts, out, e)
	})
}

func (f Filter) buildOrNil() (*C.stk_filter, error) {
	if f.node == nil {
		return nil, nil
	}
	return f.node()
}

func newFilter(call func(**C.stk_filter, errorOut) C.stk_status) (out *C.stk_filter, err error) {
	err = check(func(e errorOut) C.stk_status { return call(&out, e) })
	return out, err
}

func combine(filters []Filter, join func(parts, out **C.stk_filter, e errorOut) C.stk_status) Filter {
	filters = slices.Clone(filters)
	return Filter{func() (_ *C.stk_filter, err error) {
		parts := make([]*C.stk_filter, len(filters))
		defer func() {
			for _, part := range parts {
				C.stk_filter_free(part)
			}
		}()
		for i, filter := range filters {
			if filter.node == nil {
				filter = And()
			}
			if parts[i], err = filter.node(); err != nil {
				return nil, err
			}
		}
		return newFilter(func(out **C.stk_filter, e errorOut) C.stk_status {
			if len(parts) == 0 {
				return join(nil, out, e)
			}
			return join(&parts[0], out, e)
		})
	}}
}

func test(column string, op C.stk_operator, fill func(*C.stk_values) error) Filter {
	return Filter{func() (*C.stk_filter, error) {
		var list *C.stk_values
		if err := check(func(e errorOut) C.stk_status { return C.stk_values_new(&list, e) }); err != nil {
			return nil, err
		}
		defer C.stk_values_free(list)
		if err := fill(list); err != nil {
			return nil, err
		}
		return newFilter(func(out **C.stk_filter, e errorOut) C.stk_status {
			return C.stk_filter_predicate(chars(column), size(column), op, list, out, e)
		})
	}}
}

func compare[T Literal](column string, op C.stk_operator, values ...T) Filter {
	operands := make([]any, len(values))
	for i, value := range values {
		operands[i] = normalize(value)
	}
	return test(column, op, func(list *C.stk_values) error {
		return check(func(e errorOut) C.stk_status {
			for _, operand := range operands {
				if status := addValue(list, operand, e); status != C.STK_OK {
					return status
				}
			}
			return C.STK_OK
		})
	})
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

func addValue(list *C.stk_values, value any, e errorOut) C.stk_status {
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
	default:
		return C.stk_values_add_null(list, e)
	}
}
