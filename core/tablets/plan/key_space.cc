#include "core/tablets/plan/key_space.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "core/filter/domain.h"

namespace scantoken::tablets {
namespace {

constexpr size_t kMostBoxes = 4096;
/// The separate values of a list that are looked up one by one among the ranges.
constexpr size_t kMostLookups = 256;
/// All the work that one space may do to tell buckets apart, in hashes.
constexpr int64_t kMostSteps = int64_t{1} << 25;
constexpr int64_t kStepsForBox = 32;
constexpr size_t kMostTuples = size_t{1} << 21;
/// A run of this many values for each bucket all but surely reaches every bucket.
constexpr size_t kValuesForBucket = 32;
constexpr size_t kRangesBetweenChecks = 16384;

bool IsAll(const Box& box) {
  return std::all_of(box.begin(), box.end(),
                     [](const KeyValues& values) { return values == nullptr || values->is_all(); });
}

Boxes MeetWithinBudget(Boxes a, Boxes b) {
  if (a.size() < b.size()) std::swap(a, b);
  if (a.size() * b.size() > kMostBoxes) b = {Enclose(b)};
  return Meet(a, b);
}

Tuple RangeTuple(const Partitioner& partitioner) {
  return {partitioner.range_codec(), partitioner.range_columns(), partitioner.key_codec().size()};
}

std::vector<uint32_t> FirstNumbers(int64_t count) {
  std::vector<uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Every member, unless there are more than `most` or `cancel` is requested. A long range is
/// refused without counting.
std::optional<std::vector<Value>> Members(const KeyValues& values, const arrow::DataType& type,
                                          size_t most, const Cancel& cancel) {
  const ValueSet all = ValueSet::All();
  const ValueSet& set = values == nullptr ? all : *values;
  if (const Domain domain(type); !domain.holds_bytes()) {
    const auto is_long = [&](const ValueRange& range) {
      const Int128 lower = range.lower ? std::get<Int128>(*range.lower) : domain.least();
      const Int128 last = range.upper ? std::get<Int128>(*range.upper) - 1 : domain.most();
      return static_cast<UInt128>(last) - static_cast<UInt128>(lower) >= most;
    };
    if (set.is_empty()) return std::vector<Value>();
    if (is_long(set.range(0)) || is_long(set.range(set.range_count() - 1))) return std::nullopt;
  }
  std::vector<Value> members;
  for (size_t first = 0; first < set.range_count(); first += kRangesBetweenChecks) {
    if (cancel.requested()) return std::nullopt;
    const size_t last = std::min(first + kRangesBetweenChecks, set.range_count()) - 1;
    const ValueSet window = ValueSet::Range({set.range(first).lower, set.range(last).upper});
    auto more = Meet(Borrow(set), Borrow(window))->Enumerate(type, most - members.size());
    if (!more) return std::nullopt;
    std::move(more->begin(), more->end(), std::back_inserter(members));
  }
  return members;
}

}  // namespace

KeySpace::KeySpace(const Definition& definition, const Filter& filter, const ColumnIds& ids,
                   const KeyRange& keys, Cancel cancel)
    : partitioner_(definition),
      key_(Tuple::WholeKey(partitioner_.key_codec())),
      range_(RangeTuple(partitioner_)),
      filter_(filter),
      steps_left_(kMostSteps),
      cancel_(std::move(cancel)) {
  const std::vector<uint32_t>& key = definition.primary_key;
  for (const auto& [name, id] : ids) {
    const auto found = std::find(key.begin(), key.end(), id);
    if (found != key.end()) key_positions_.emplace(name, found - key.begin());
  }
  boxes_ = MeetWithinBudget(BoxesOf(filter_), key_.BoxesOf(keys));
  if (boxes_.empty()) return;
  for (const Box& box : boxes_) range_hulls_.push_back(range_.Hull(box));
  whole_ = Enclose(boxes_);
  is_all_ = std::any_of(boxes_.begin(), boxes_.end(), IsAll);
}

std::optional<uint32_t> KeySpace::KeyPosition(const Column& column) const {
  const auto found = key_positions_.find(column.path[0]);
  if (found == key_positions_.end()) return std::nullopt;
  return found->second;
}

Boxes KeySpace::BoxesOf(const Filter& filter) const {
  const Box all(key_.columns().size());
  if (cancel_.requested()) return {all};
  if (filter.kind() == Filter::Kind::kPredicate) {
    const Predicate& predicate = filter.predicate();
    const std::optional<uint32_t> position = KeyPosition(predicate.column);
    if (position && predicate.values.is_empty()) return {};
    Boxes boxes{all};
    if (position) boxes[0][*position] = Borrow(predicate.values);
    return boxes;
  }
  if (filter.is_true() || filter.kind() == Filter::Kind::kAnd) {
    Boxes boxes{all};
    for (const Filter& child : filter.children()) {
      Boxes more = BoxesOf(child);
      if (more != Boxes{all}) boxes = MeetWithinBudget(std::move(boxes), std::move(more));
    }
    return boxes;
  }
  Boxes boxes;
  for (const Filter& child : filter.children()) {
    for (Box& box : BoxesOf(child)) {
      if (IsAll(box)) return {all};
      boxes.push_back(std::move(box));
    }
  }
  return boxes.size() > kMostBoxes ? Boxes{Enclose(boxes)} : boxes;
}

KeyRange KeySpace::KeyHull() const {
  if (is_empty()) return KeyRange::None();
  KeyRange hull = key_.Hull(boxes_[0]);
  for (const Box& box : boxes_) hull = hull.Span(key_.Hull(box));
  return hull;
}

bool KeySpace::HasKeys(const KeyRange& keys) const {
  if (is_all_ || is_empty()) return is_all_;
  for (const Box& slab : key_.BoxesOf(keys)) {
    const auto overlaps = [&](const Box& box) {
      for (size_t column = 0; column < box.size(); ++column) {
        if (box[column] == nullptr || slab[column] == nullptr) continue;
        if (!box[column]->Overlaps(slab[column]->range(0))) return false;
      }
      return true;
    };
    if (std::any_of(boxes_.begin(), boxes_.end(), overlaps)) return true;
  }
  return false;
}

std::vector<KeyRange> KeySpace::RangeHulls() const {
  std::vector<KeyRange> hulls;
  for (size_t i = 0; i < boxes_.size(); ++i) {
    const KeyValues first = range_.columns().empty() ? nullptr : boxes_[i][range_.columns()[0]];
    if (first == nullptr || first->range_count() * boxes_.size() > kMostLookups) {
      hulls.push_back(range_hulls_[i]);
      continue;
    }
    Box piece = boxes_[i];
    for (size_t index = 0; index < first->range_count(); ++index) {
      piece[range_.columns()[0]] = std::make_shared<ValueSet>(ValueSet::Range(first->range(index)));
      hulls.push_back(range_.Hull(piece));
    }
  }
  std::sort(hulls.begin(), hulls.end(),
            [](const KeyRange& a, const KeyRange& b) { return a.lower < b.lower; });
  std::vector<KeyRange> merged;
  for (KeyRange& hull : hulls) {
    if (!merged.empty() && merged.back().Overlaps(hull)) {
      merged.back() = merged.back().Span(hull);
    } else {
      merged.push_back(std::move(hull));
    }
  }
  return merged;
}

/// Visits each tuple of the dimension's columns in `box` until `visit` gives false. Gives false,
/// having visited none, if they are too many, and stops with false once cancelled.
bool KeySpace::HashEach(const HashDimension& dimension, const Box& box, const VisitTuple& visit) {
  size_t listed = 1;
  for (const uint32_t column : dimension.columns) {
    if (box[column] != nullptr) listed = std::min(listed * box[column]->range_count(), kMostTuples);
  }
  size_t most = std::min((dimension.buckets + listed) * kValuesForBucket, kMostTuples);
  const KeyCodec codec = partitioner_.HashCodec(dimension);
  std::vector<std::vector<Value>> members;
  for (const uint32_t column : dimension.columns) {
    if (IsSpent()) return false;
    auto values = Members(box[column], *codec.type(members.size()), most, cancel_);
    if (!values) return false;
    if (values->empty()) return true;
    steps_left_ -= std::ssize(*values);
    most /= values->size();
    members.push_back(std::move(*values));
  }
  std::vector<const Value*> tuple;
  for (const std::vector<Value>& values : members) tuple.push_back(values.data());
  std::string key;
  for (size_t turning = 0; turning < tuple.size(); --steps_left_) {
    if (cancel_.requested()) return false;
    key.clear();
    for (size_t i = 0; i < tuple.size(); ++i) codec.Append(i, *tuple[i], &key);
    if (!visit(tuple, MurmurHash64A(key, dimension.seed) % dimension.buckets)) break;
    for (turning = 0; turning < tuple.size() && tuple[turning]++ == &members[turning].back();
         ++turning) {
      tuple[turning] = members[turning].data();
    }
  }
  return true;
}

std::vector<uint32_t> KeySpace::BucketsOf(const HashDimension& dimension, const Box& box) {
  // Ranges on other columns all ask the same question.
  std::pair<HashDimension, Box> question{dimension, {}};
  for (const uint32_t column : dimension.columns) question.second.push_back(box[column]);
  if (const auto known = known_buckets_.find(question); known != known_buckets_.end()) {
    return known->second;
  }
  std::vector<uint32_t> buckets;
  std::vector<bool> seen(dimension.buckets);
  const bool hashed = HashEach(dimension, box, [&](auto /*tuple*/, uint32_t bucket) {
    if (!seen[bucket]) buckets.push_back(bucket);
    seen[bucket] = true;
    return buckets.size() < seen.size();
  });
  if (!hashed) buckets = FirstNumbers(dimension.buckets);
  if (known_buckets_.size() < kMostLookups) known_buckets_.emplace(std::move(question), buckets);
  return buckets;
}

std::vector<uint32_t> KeySpace::BucketIndexes(const HashSchema& hash, const KeyRange& range) {
  const int64_t count = BucketCombinations(hash);
  if (is_all_ || is_empty()) return FirstNumbers(is_all_ ? count : 0);
  const Boxes slabs = range_.BoxesOf(range);
  const bool exact = !IsSpent();
  std::vector<bool> seen(count);
  std::vector<uint32_t> found;
  for (size_t i = 0; i < (exact ? boxes_.size() : 1) && std::ssize(found) < count; ++i) {
    --steps_left_;
    if (exact && !range_hulls_[i].Overlaps(range)) continue;
    steps_left_ -= kStepsForBox;
    for (const Box& box : Meet({exact ? &boxes_[i] : &whole_, 1}, slabs)) {
      std::vector<uint32_t> indexes{0};
      for (const HashDimension& dimension : hash) {
        const std::vector<uint32_t> before = std::exchange(indexes, {});
        for (const uint32_t bucket : BucketsOf(dimension, box)) {
          for (const uint32_t index : before) indexes.push_back(index * dimension.buckets + bucket);
        }
      }
      for (const uint32_t index : indexes) {
        if (!seen[index]) found.push_back(index);
        seen[index] = true;
      }
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

bool KeySpace::Touches(const Partition& partition) {
  const std::vector<uint32_t> indexes = BucketIndexes(partition.hash, partition.range);
  return std::binary_search(indexes.begin(), indexes.end(),
                            BucketIndex(partition.hash, partition.buckets));
}

Filter RangeFilter(const Definition& definition, const KeyRange& range, ColumnIds* ids) {
  std::vector<Filter> choices;
  for (const Box& box : RangeTuple(Partitioner(definition)).BoxesOf(range)) {
    std::vector<Filter> terms;
    for (size_t position = 0; position < box.size(); ++position) {
      if (box[position] == nullptr) continue;
      const TableColumn& column = definition.KeyColumn(position);
      terms.push_back(
          Filter::Of({.column = {{NameIn(ids, column)}, column.type}, .values = *box[position]}));
    }
    choices.push_back(Filter::And(std::move(terms)));
  }
  return Filter::Or(std::move(choices));
}

}  // namespace scantoken::tablets
