#include "capi/arrow_bridge.h"
#include "capi/handles.h"
#include "core/base/limits.h"
#include "core/base/text.h"

using namespace scantoken;
using namespace scantoken::capi;

struct stk_values {
  std::vector<Literal> value;
};

namespace {

/// Adds what `make` gives, a Result<Literal>.
template <typename Make>
stk_status AddMade(stk_values* values, stk_error** error, const Make& make) {
  return Guard(error, [&] {
    STK_REQUIRE(values);
    STK_TRY(kInListLimit.Check(std::ssize(values->value) + 1));
    STK_ASSIGN(Literal literal, make());
    values->value.push_back(std::move(literal));
    return Status::OK();
  });
}

template <typename T>
stk_status Add(stk_values* values, stk_error** error, T value) {
  return AddMade(values, error, [&] { return Result(Literal{value}); });
}

stk_status Connect(Result<Expression> (*connect)(std::vector<Expression>),
                   const stk_filter* const* filters, size_t count, stk_filter** out,
                   stk_error** error) {
  return Guard(out, error, [&] {
    std::vector<Expression> children;
    for (size_t i = 0; i < count; ++i) {
      STK_REQUIRE(filters);
      STK_REQUIRE(filters[i]);
      children.push_back(filters[i]->value);
    }
    return Publish(connect(std::move(children)), out);
  });
}

}  // namespace

Expression capi::FilterOf(const stk_filter* filter) {
  return filter == nullptr ? Expression() : filter->value;
}

stk_status stk_values_new(stk_values** out, stk_error** error) {
  return Guard(out, error, [&] { return Publish(Result(std::vector<Literal>()), out); });
}

stk_status stk_values_add_null(stk_values* values, stk_error** error) {
  return Add(values, error, Literal::Null{});
}

stk_status stk_values_add_bool(stk_values* values, int32_t value, stk_error** error) {
  return Add(values, error, value != 0);
}

stk_status stk_values_add_int64(stk_values* values, int64_t value, stk_error** error) {
  return Add(values, error, Int128{value});
}

stk_status stk_values_add_double(stk_values* values, double value, stk_error** error) {
  return Add(values, error, value);
}

stk_status stk_values_add_decimal(stk_values* values, const char* text, size_t size,
                                  stk_error** error) {
  return AddMade(values, error, [&]() -> Result<Literal> {
    STK_ASSIGN(const auto digits, Borrow(text, size, "text"));
    return Literal::ParseNumber(digits);
  });
}

stk_status stk_values_add_text(stk_values* values, const char* text, size_t size,
                               stk_error** error) {
  return AddMade(values, error, [&]() -> Result<Literal> {
    STK_ASSIGN(const auto utf8, Borrow(text, size, "text"));
    if (!IsUtf8(utf8))
      return Error(Code::kInvalidArgument, Quote(utf8), " is not UTF-8; add it as binary");
    return Literal{Literal::Text{std::string(utf8)}};
  });
}

stk_status stk_values_add_binary(stk_values* values, const uint8_t* bytes, size_t size,
                                 stk_error** error) {
  return AddMade(values, error, [&]() -> Result<Literal> {
    STK_ASSIGN(const auto data, Borrow(bytes, size, "bytes"));
    return Literal{Literal::Binary{std::string(data)}};
  });
}

stk_status stk_values_add_date(stk_values* values, int32_t days, stk_error** error) {
  return Add(values, error, Literal::Date{days});
}

stk_status stk_values_add_timestamp(stk_values* values, int64_t seconds, int32_t nanoseconds,
                                    stk_error** error) {
  return AddMade(values, error, [&]() -> Result<Literal> {
    constexpr int32_t kPerSecond = 1'000'000'000;
    if (nanoseconds < 0 || nanoseconds >= kPerSecond) {
      return Error(Code::kInvalidArgument, nanoseconds, " nanoseconds are not within a second");
    }
    return Literal{Literal::Timestamp{Int128{seconds} * kPerSecond + nanoseconds}};
  });
}

stk_status stk_values_add_array(stk_values* values, ArrowSchema* schema, ArrowArray* array,
                                stk_error** error) {
  const Releaser release_schema(schema);
  const Releaser release_array(array);
  return Guard(error, [&] {
    STK_REQUIRE(values);
    STK_ASSIGN(const ArrayPtr imported, ImportArray(schema, array));
    std::vector<Literal> literals;
    STK_TRY(AppendLiterals(*imported, &literals));
    STK_TRY(kInListLimit.Check(std::ssize(values->value) + std::ssize(literals)));
    values->value.insert(values->value.end(), std::make_move_iterator(literals.begin()),
                         std::make_move_iterator(literals.end()));
    return Status::OK();
  });
}

void stk_values_free(stk_values* values) { delete values; }

stk_status stk_filter_parse(const char* text, size_t size, stk_filter** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_ASSIGN(const auto source, Borrow(text, size, "text"));
    return Publish(Expression::Parse(source), out);
  });
}

stk_status stk_filter_predicate(const char* column, size_t column_size, stk_operator op,
                                const stk_values* operands, stk_filter** out, stk_error** error) {
  static_assert(static_cast<stk_operator>(Operator::kStartsWith) == STK_OP_STARTS_WITH);
  return Guard(out, error, [&] {
    STK_ASSIGN(const auto name, Borrow(column, column_size, "column"));
    return Publish(Expression::Test(std::string(name), static_cast<Operator>(op),
                                    operands == nullptr ? std::vector<Literal>() : operands->value),
                   out);
  });
}

stk_status stk_filter_and(const stk_filter* const* filters, size_t count, stk_filter** out,
                          stk_error** error) {
  return Connect(Expression::And, filters, count, out, error);
}

stk_status stk_filter_or(const stk_filter* const* filters, size_t count, stk_filter** out,
                         stk_error** error) {
  return Connect(Expression::Or, filters, count, out, error);
}

stk_status stk_filter_not(const stk_filter* operand, stk_filter** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(operand);
    return Publish(Expression::Not(operand->value), out);
  });
}

void stk_filter_free(stk_filter* filter) { delete filter; }
