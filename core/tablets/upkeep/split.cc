#include "core/tablets/upkeep/split.h"

#include <algorithm>

#include "core/tablets/keys/spec.h"

namespace scantoken::tablets {
namespace {

constexpr int64_t kSamples = 2048;

/// Range keys at even steps through the live rows, with the least and the greatest, in order.
Result<std::vector<std::string>> SampleRangeKeys(const Shelf& shelf, const Tablet& tablet) {
  const int64_t step = (tablet.live_rows() / kSamples) + 1;
  std::vector<std::string> samples;
  std::string least;
  std::string greatest;
  int64_t seen = 0;
  for (const DataFile& file : tablet.files) {
    STK_ASSIGN(const auto rows, OpenKeyedFile(shelf.context, shelf.Reading(file, {})));
    STK_TRY(ForEachBatch(*rows, [&](const KeyedBatch& batch) {
      const KeyList keys = shelf.snapshot->partitioner().RangeKeys(batch.keys);
      for (size_t i = 0; i < keys.size(); ++i, ++seen) {
        if (seen == 0 || keys[i] < least) least = keys[i];
        if (keys[i] > greatest) greatest = keys[i];
        if (seen % step == 0) samples.emplace_back(keys[i]);
      }
      return Status::OK();
    }));
  }
  if (step > 1) samples.insert(samples.end(), {least, greatest});
  std::sort(samples.begin(), samples.end());
  return samples;
}

Result<std::string> ChooseSplit(const Shelf& shelf, const Tablet& tablet) {
  STK_ASSIGN(const std::vector<std::string> samples, SampleRangeKeys(shelf, tablet));
  if (samples.empty() || samples.back() == tablet.partition.range.lower) {
    return Error(Code::kInvalidArgument, "tablet ", tablet.id,
                 " has too few rows to choose where to split it; say where, as a JSON array of "
                 "range values (\"at\")");
  }
  // Equal range keys stay together, so cut on whichever side of the median's is more even.
  const auto middle = samples.begin() + (std::ssize(samples) / 2);
  const auto [first, end] = std::equal_range(samples.begin(), samples.end(), *middle);
  const bool cuts_after =
      end != samples.end() && (first == samples.begin() || end - middle < middle - first);
  return cuts_after ? *end : *first;
}

}  // namespace

Result<std::array<Tablet, 2>> SplitTablet(const Shelf& shelf, const Tablet& tablet,
                                          std::optional<std::string> at) {
  const KeyCodec& codec = shelf.snapshot->partitioner().range_codec();
  if (codec.size() == 0) {
    return Error(Code::kInvalidArgument, "a table without range columns cannot split its tablets");
  }
  if (!at) {
    STK_ASSIGN(at, ChooseSplit(shelf, tablet));
  }
  const KeyRange& range = tablet.partition.range;
  if (!range.Contains(*at) || *at == range.lower) {
    return Error(Code::kInvalidArgument, codec.ToText(*at), " is not strictly inside tablet ",
                 tablet.id, ", which spans ", RangeToText(range, codec));
  }
  const std::array ranges{KeyRange{range.lower, *at}, KeyRange{*at, range.upper}};
  std::array<Tablet, 2> children;
  for (size_t i = 0; i < children.size(); ++i) {
    children[i] = {0, {tablet.partition.hash, tablet.partition.buckets, ranges[i]}, tablet.nodes};
  }
  for (const DataFile& file : tablet.files) {
    STK_ASSIGN(auto shares, shelf.Divide(file, ranges));
    for (size_t i = 0; i < children.size(); ++i) {
      if (shares[i]) children[i].files.push_back(*std::move(shares[i]));
    }
  }
  return children;
}

}  // namespace scantoken::tablets
