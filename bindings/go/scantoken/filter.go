package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
)

// Filter is an immutable condition on rows, which a scan applies exactly. The zero value passes
// every row. A fault in a filter is reported by the call that is given it.
//
// Columns are named as in filter text: a.b is a struct field. See [QuoteColumn].
type Filter struct {
	node func() (*C.stk_filter, error)
}

// QuoteColumn names a column, or a field within one, whatever characters the names have.
func QuoteColumn(path ...string) string {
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

// Operator is the test that a [Predicate] makes.
type Operator int32

// The operators. Each takes the operands of the function that it is named after.
const (
	OpEq         Operator = C.STK_OP_EQUAL
	OpNe         Operator = C.STK_OP_NOT_EQUAL
	OpLt         Operator = C.STK_OP_LESS
	OpLe         Operator = C.STK_OP_LESS_EQUAL
	OpGt         Operator = C.STK_OP_GREATER
	OpGe         Operator = C.STK_OP_GREATER_EQUAL
	OpNullSafeEq Operator = C.STK_OP_NULL_SAFE_EQUAL
	OpIn         Operator = C.STK_OP_IN
	OpBetween    Operator = C.STK_OP_BETWEEN
	OpIsNull     Operator = C.STK_OP_IS_NULL
	OpLike       Operator = C.STK_OP_LIKE
	OpStartsWith Operator = C.STK_OP_STARTS_WITH
)

// Predicate tests one column, for callers that learn the operator and types only at run time. Each
// operand is a [Literal], or nil for [Null].
func Predicate(column string, op Operator, operands ...any) Filter {
	copies := make([]any, len(operands))
	for i, operand := range operands {
		copies[i] = normalize(operand)
	}
	return test(column, op, func(list *C.stk_values) error {
		for _, operand := range copies {
			if err := addValue(list, operand); err != nil {
				return err
			}
		}
		return nil
	})
}

// Eq is column = value.
func Eq[T Literal](column string, value T) Filter { return Predicate(column, OpEq, value) }

// Ne is column != value.
func Ne[T Literal](column string, value T) Filter { return Predicate(column, OpNe, value) }

// Lt is column < value.
func Lt[T Literal](column string, value T) Filter { return Predicate(column, OpLt, value) }

// Le is column <= value.
func Le[T Literal](column string, value T) Filter { return Predicate(column, OpLe, value) }

// Gt is column > value.
func Gt[T Literal](column string, value T) Filter { return Predicate(column, OpGt, value) }

// Ge is column >= value.
func Ge[T Literal](column string, value T) Filter { return Predicate(column, OpGe, value) }

// NullSafeEq is column <=> value, for which null equals null.
func NullSafeEq[T Literal](column string, value T) Filter {
	return Predicate(column, OpNullSafeEq, value)
}

// In passes rows whose column equals one of the values.
func In[T Literal](column string, values ...T) Filter {
	operands := make([]any, len(values))
	for i, value := range values {
		operands[i] = value
	}
	return Predicate(column, OpIn, operands...)
}

// InArray is [In] for the rows of an array, which must not be released while the filter is in use.
func InArray(column string, values arrow.Array) Filter {
	return test(column, OpIn, func(list *C.stk_values) error {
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
	return Predicate(column, OpBetween, low, high)
}

// IsNull passes rows whose column is null.
func IsNull(column string) Filter { return Predicate(column, OpIsNull) }

// Like matches a pattern with %, _ and backslash escapes.
func Like(column, pattern string) Filter { return Predicate(column, OpLike, pattern) }

// StartsWith matches a literal prefix.
func StartsWith(column, prefix string) Filter { return Predicate(column, OpStartsWith, prefix) }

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

func test(column string, op Operator, fill func(*C.stk_values) error) Filter {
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
			return C.stk_filter_predicate(chars(column), size(column), C.stk_operator(op), list, out, e)
		})
	}}
}
