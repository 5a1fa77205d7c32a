#include "core/token/filter_codec.h"

#include <arrow/type.h>

#include <cstring>
#include <map>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/filter/domain.h"
#include "core/filter/like.h"
#include "core/token/schema_codec.h"

namespace scantoken {
namespace {

using Kind = Filter::Kind;

/// A column's name is stored once, but every decoded test holds a copy of it.
Status CountName(const Column& column, int64_t* total) {
  constexpr Limit kLimit{"the size in bytes of the column names in a filter's tests", 256 << 20};
  for (const std::string& name : column.path)
    *total += std::ssize(name) + int64_t{sizeof(std::string)};
  return kLimit.Check(*total);
}

bool NeedsTwoNumbers(const Domain& domain) { return domain.least() < INT64_MIN; }

class Encoder {
 public:
  Status Add(const Filter& filter, int depth) {
    if (filter.kind() == Kind::kPredicate) return AddTest(filter.predicate());
    const fb::FilterKind kind = filter.is_false()            ? fb::FilterKind::Nothing
                                : filter.kind() == Kind::kOr ? fb::FilterKind::Or
                                                             : fb::FilterKind::And;
    STK_TRY(kFilterDepthLimit.Check(depth + 1));
    nodes_.emplace_back(kind, false, false, 0, filter.children().size());
    for (const Filter& child : filter.children()) STK_TRY(Add(child, depth + 1));
    return Status::OK();
  }

  Result<flatbuffers::Offset<fb::Filter>> Finish(FlatBuilder& builder) const {
    // Refused here, since a FlatBuffer that outgrows 2 GiB aborts.
    STK_TRY(kTokenBytesLimit.Check(std::ssize(nodes_) * int64_t{sizeof(fb::FilterNode)} +
                                   std::ssize(entries_) + std::ssize(numbers_) * 8 +
                                   std::ssize(sizes_) * 4 + std::ssize(bytes_)));
    flatbuffers::Offset<fb::Schema> columns;
    if (!columns_.empty()) {
      STK_ASSIGN(columns, EncodeSchema(builder, arrow::Schema(columns_)));
    }
    const auto nodes = builder.CreateVectorOfStructs(nodes_);
    const auto entries = entries_.empty() ? 0 : builder.CreateVector(entries_);
    const auto numbers = numbers_.empty() ? 0 : builder.CreateVector(numbers_);
    const auto sizes = sizes_.empty() ? 0 : builder.CreateVector(sizes_);
    const auto bytes = PutBytes(builder, bytes_);
    return fb::CreateFilter(builder, columns, nodes, entries, numbers, sizes, bytes);
  }

 private:
  Status AddTest(const Predicate& predicate) {
    STK_TRY(CountName(predicate.column, &name_bytes_));
    STK_ASSIGN(const uint32_t column, NumberOf(predicate.column));
    const Domain domain(*predicate.column.type);
    const size_t before = entries_.size();
    std::visit([&](const auto& edges) { AddEdges(edges, domain); }, predicate.values.edges());
    fb::FilterKind kind = fb::FilterKind::Test;
    if (predicate.like) {
      kind = predicate.like->negated ? fb::FilterKind::NotLike : fb::FilterKind::Like;
      AddValue(predicate.like->pattern, domain);
    }
    nodes_.emplace_back(kind, predicate.matches_null, predicate.values.starts_inside(), column,
                        entries_.size() - before);
    return Status::OK();
  }

  Result<uint32_t> NumberOf(const Column& column) {
    const auto [entry, is_new] = numbers_by_path_.try_emplace(column.path, columns_.size());
    if (is_new) columns_.push_back(arrow::field(ColumnPathText(column.path), column.type));
    const arrow::Field& field = *columns_[entry->second];
    if (field.type()->Equals(*column.type)) return entry->second;
    return Error(Code::kInvalidArgument, "the filter takes column ", Quote(field.name()),
                 " for both ", TypeName(*field.type()), " and ", TypeName(*column.type));
  }

  template <typename T>
  void AddEdges(const std::vector<T>& edges, const Domain& domain) {
    for (size_t i = 0; i < edges.size(); ++i) {
      AddValue(edges[i], domain);
      const std::optional<Value> next = domain.Next(edges[i]);
      const bool is_point = i + 1 < edges.size() && next && std::get<T>(*next) == edges[i + 1];
      entries_.push_back(is_point ? fb::FilterEntry::Point : fb::FilterEntry::Edge);
      if (is_point) ++i;
    }
  }

  void AddValue(Int128 value, const Domain& domain) {
    numbers_.push_back(static_cast<int64_t>(value));
    if (NeedsTwoNumbers(domain)) numbers_.push_back(static_cast<int64_t>(value >> 64));
  }

  void AddValue(const std::string& value, const Domain&) {
    sizes_.push_back(static_cast<uint32_t>(value.size()));
    bytes_ += value;
  }

  std::map<ColumnPath, uint32_t> numbers_by_path_;
  arrow::FieldVector columns_;
  std::vector<fb::FilterNode> nodes_;
  std::vector<fb::FilterEntry> entries_;
  std::vector<int64_t> numbers_;
  std::vector<uint32_t> sizes_;
  std::string bytes_;
  int64_t name_bytes_ = 0;
};

Status Malformed(std::string_view why) {
  return Error(Code::kInvalidArgument, "the stored filter is malformed: ", why);
}

/// Hands out the elements of a vector that may be absent.
template <typename T>
class Cursor {
 public:
  explicit Cursor(const flatbuffers::Vector<T>* vector) : vector_(vector) {}

  [[nodiscard]] uint32_t left() const { return SizeOf(vector_) - next_; }
  /// Only while some are left. It copies, because the verifier lets 8-byte elements be misaligned.
  template <typename Element = T>
  Element Take() {
    Element element;
    std::memcpy(static_cast<void*>(&element), vector_->Data() + size_t{next_++} * sizeof(Element),
                sizeof(Element));
    return element;
  }

 private:
  const flatbuffers::Vector<T>* vector_;
  uint32_t next_ = 0;
};

class Decoder {
 public:
  explicit Decoder(const fb::Filter& filter)
      : filter_(filter),
        nodes_(filter.nodes()),
        entries_(filter.entries()),
        numbers_(filter.numbers()),
        sizes_(filter.sizes()),
        bytes_(View(filter.bytes())) {}

  Result<Filter> ReadAll() {
    STK_TRY(ReadColumns());
    STK_ASSIGN(Filter filter, ReadNode(0));
    if (nodes_.left() > 0 || entries_.left() > 0 || numbers_.left() > 0 || sizes_.left() > 0 ||
        !bytes_.empty()) {
      return Malformed("some of its parts belong to no test");
    }
    return filter;
  }

 private:
  Status ReadColumns() {
    if (filter_.columns() == nullptr) return Status::OK();
    STK_ASSIGN(const SchemaPtr schema, DecodeSchema(filter_.columns()));
    for (const auto& field : schema->fields()) {
      std::optional<ColumnPath> path = ParseColumnPath(field->name());
      if (!path || ColumnPathText(*path) != field->name() ||
          schema->GetFieldIndex(field->name()) < 0) {
        return Malformed("a column's name is invalid or repeated");
      }
      STK_TRY(kTypeDepthLimit.Check(std::ssize(*path) - 1));
      columns_.push_back({std::move(*path), field->type()});
    }
    return Status::OK();
  }

  Result<Filter> ReadNode(int depth) {
    if (nodes_.left() == 0) return Malformed("a node is missing");
    const auto node = nodes_.Take<fb::FilterNode>();
    if (node.kind() > fb::FilterKind::NotLike) return Malformed("a node is of an unknown kind");
    if (node.kind() == fb::FilterKind::Nothing) return Filter::False();
    if (node.kind() >= fb::FilterKind::Test) return ReadTest(node);
    STK_TRY(kFilterDepthLimit.Check(depth + 1));
    std::vector<Filter> children;
    for (uint32_t i = 0; i < node.count(); ++i) {
      STK_ASSIGN(Filter child, ReadNode(depth + 1));
      children.push_back(std::move(child));
    }
    return node.kind() == fb::FilterKind::And ? Filter::And(std::move(children))
                                              : Filter::Or(std::move(children));
  }

  // Out of line, so that its locals are not part of each level of recursion.
  [[gnu::noinline]] Result<Filter> ReadTest(const fb::FilterNode& node) {
    if (node.column() >= columns_.size()) return Malformed("a test names no column");
    if (node.count() > entries_.left()) return Malformed("an entry is missing");
    STK_TRY(CountName(columns_[node.column()], &name_bytes_));
    Predicate predicate{columns_[node.column()], node.matches_null()};
    const Domain domain(*predicate.column.type);
    STK_ASSIGN(predicate.values, domain.holds_bytes() ? ReadSet<std::string>(node, domain)
                                                      : ReadSet<Int128>(node, domain));
    if (!domain.IsCanonical(predicate.values)) return Misfit();
    if (node.kind() != fb::FilterKind::Test) {
      predicate.like = {.negated = node.kind() == fb::FilterKind::NotLike};
      STK_TRY(ReadValue(domain, &predicate.like->pattern));
      STK_TRY(LikePattern::Make(predicate.like->pattern, domain));
    }
    return Filter::Of(std::move(predicate));
  }

  template <typename T>
  Result<ValueSet> ReadSet(const fb::FilterNode& node, const Domain& domain) {
    std::vector<T> edges;
    edges.reserve(size_t{2} * std::min(node.count(), numbers_.left() + sizes_.left()));
    for (uint32_t i = 0; i < node.count(); ++i) {
      const fb::FilterEntry entry = entries_.Take();
      if (entry > fb::FilterEntry::Point) return Malformed("an entry is of an unknown kind");
      STK_TRY(ReadValue(domain, &edges.emplace_back()));
      if constexpr (std::is_same_v<T, std::string>) {
        // Before Next pads it to a width that may be huge.
        if (domain.width() >= 0 && std::ssize(edges.back()) != domain.width()) return Misfit();
      }
      if (entry == fb::FilterEntry::Edge) continue;
      std::optional<Value> next = domain.Next(edges.back());
      if (!next) return Misfit();
      edges.push_back(std::get<T>(std::move(*next)));
    }
    return ValueSet::FromEdges(node.starts_inside(), std::move(edges));
  }

  Status ReadValue(const Domain& domain, Int128* value) {
    const bool is_long = NeedsTwoNumbers(domain);
    if (numbers_.left() < (is_long ? 2 : 1)) return Malformed("a number is missing");
    const int64_t low = numbers_.Take();
    *value = is_long || domain.least() == 0 ? Int128{static_cast<uint64_t>(low)} : low;
    if (is_long) *value |= Int128{numbers_.Take()} << 64;
    return Status::OK();
  }

  Status ReadValue(const Domain&, std::string* value) {
    if (sizes_.left() == 0) return Malformed("a string is missing");
    const uint32_t size = sizes_.Take();
    if (size > bytes_.size()) return Malformed("a string is cut short");
    *value = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return Status::OK();
  }

  static Status Misfit() { return Malformed("a value does not suit its column's type"); }

  const fb::Filter& filter_;
  std::vector<Column> columns_;
  Cursor<const fb::FilterNode*> nodes_;
  Cursor<fb::FilterEntry> entries_;
  Cursor<int64_t> numbers_;
  Cursor<uint32_t> sizes_;
  std::string_view bytes_;
  int64_t name_bytes_ = 0;
};

}  // namespace

Result<flatbuffers::Offset<fb::Filter>> EncodeFilter(FlatBuilder& builder, const Filter& filter) {
  if (filter.is_true()) return flatbuffers::Offset<fb::Filter>();
  Encoder encoder;
  STK_TRY(encoder.Add(filter, 0));
  return encoder.Finish(builder);
}

Result<Filter> DecodeFilter(const fb::Filter* filter) {
  if (filter == nullptr) return Filter();
  return Decoder(*filter).ReadAll();
}

}  // namespace scantoken
