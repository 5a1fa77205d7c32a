#include <arrow/type.h>

#include "core/base/text.h"
#include "core/filter/bind.h"
#include "core/filter/locate.h"

namespace scantoken {
namespace {

bool IsExactNumber(const Domain& domain) {
  return domain.family() == Family::kInteger || domain.family() == Family::kDecimal;
}

bool CanWiden(const Domain& narrow, const Domain& wide) {
  if (narrow.family() == wide.family()) return true;
  if (IsExactNumber(narrow)) return IsExactNumber(wide) || wide.family() == Family::kFloat;
  if (narrow.family() == Family::kDate) return wide.family() == Family::kTimestamp;
  return narrow.is_text_or_binary() && wide.is_text_or_binary();
}

/// Whether a value has the same Value in both domains.
bool ShareValues(const Domain& a, const Domain& b) {
  return (a.family() == Family::kFloat) == (b.family() == Family::kFloat) &&
         a.is_wide_decimal() == b.is_wide_decimal() && a.scale() == b.scale() &&
         a.tick() == b.tick();
}

Position LocateEdge(const Value& edge, const Domain& wide, const Domain& narrow) {
  if (wide.tick() != 0) return LocateNanoseconds(std::get<Int128>(edge) * wide.tick(), narrow);
  if (wide.family() == Family::kFloat) {
    return LocateDouble(OrderedToFloat(static_cast<int64_t>(std::get<Int128>(edge))), narrow);
  }
  ExactNumber number = ExactNumber::Parse(UnscaledText(edge)).value();
  if (!number.digits.empty()) number.exponent -= wide.scale();
  return LocateNumber(std::move(number), narrow);
}

/// Each edge moves up to the next narrow value, which leaves every narrow value on its side.
template <typename Narrow>
Result<ValueSet> MoveEdges(const ValueSet& values, const Domain& wide, const Domain& narrow) {
  std::vector<Narrow> moved;
  const auto move_all = [&](const auto& edges) {
    for (const auto& edge : edges) {
      std::optional<Value> ceiling = LocateEdge(edge, wide, narrow).ceiling;
      if (!ceiling) break;
      AddEdge(std::get<Narrow>(std::move(*ceiling)), &moved);
    }
  };
  std::visit(move_all, values.edges());
  return ValueSet::FromEdges(values.starts_inside(), std::move(moved));
}

}  // namespace

Result<Predicate> Retype(const Predicate& predicate, const TypePtr& narrower) {
  const Column column{predicate.column.path, narrower};
  if (narrower->id() == arrow::Type::NA) return Predicate{column, predicate.matches_null};
  const Domain wide(*predicate.column.type);
  const Domain narrow(*narrower);
  if (!CanWiden(narrow, wide)) {
    return Error(Code::kInvalidArgument, "column ", Quote(ColumnPathText(column.path)),
                 " is stored as ", TypeName(*narrower), ", which does not widen to ",
                 TypeName(*predicate.column.type));
  }
  // The type says what `_` means, and a matcher reads text and binary alike.
  if (predicate.like && narrow.family() != wide.family()) return predicate;
  ValueSet values = wide.Canonical(predicate.values);
  if (!ShareValues(wide, narrow)) {
    STK_ASSIGN(values, narrow.holds_bytes() ? MoveEdges<std::string>(values, wide, narrow)
                                            : MoveEdges<Int128>(values, wide, narrow));
  }
  return Predicate{column, predicate.matches_null, narrow.Canonical(std::move(values)),
                   predicate.like};
}

}  // namespace scantoken
