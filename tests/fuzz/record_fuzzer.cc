// One stored record of a `tablets` table, and a byte that says of which kind. What decodes must
// encode again, and a bitmap must behave as the set of its members.

#include <algorithm>

#include "core/tablets/store/records.h"
#include "core/tablets/store/row_set.h"
#include "tests/fuzz/tables.h"
#include "tests/fuzz/target.h"

namespace scantoken::test {
namespace {

using tablets::RowSet;

enum Kind : uint8_t { kBitmap, kRoot, kDefinition, kRange, kTablet, kChange, kSamples, kKindCount };

/// Spans three of a bitmap's containers.
constexpr int64_t kBitmapRows = 140'000;
constexpr int64_t kSampledRows = 24;

bool CheckBitmap(const std::string& bytes) {
  const Result<RowSet> set = RowSet::Parse(bytes, kBitmapRows);
  if (!Succeeded(set.status(), {Code::kCorrupt})) return false;
  std::vector<int64_t> members;
  set->AppendIn({0, INT64_MAX}, &members);
  Require(std::ranges::adjacent_find(members, std::greater_equal()) == members.end() &&
              (members.empty() || members.back() < kBitmapRows),
          "members ascend, below the row count");
  const int64_t count = std::ssize(members);
  Require(set->count() == count && set->CountIn({0, kBitmapRows}) == count, "members are counted");
  const RowSet others = set->Complement(kBitmapRows);
  Require(others.count() == kBitmapRows - count && others.Union(*set).count() == kBitmapRows,
          "a set and its complement hold each row once");
  Require(Ok(RowSet::Parse(set->Serialize(), kBitmapRows)).count() == count, "a set round-trips");
  return true;
}

template <typename Decode, typename Encode>
bool CheckRecord(const std::string& bytes, const Decode& decode, const Encode& encode) {
  const auto record = decode(bytes);
  if (!record) return false;
  const std::string encoded = encode(*record);
  const auto again = decode(encoded);
  Require(again && encode(*again) == encoded, "a record round-trips");
  return true;
}

/// The stored form of the definition in `bytes`.
std::optional<std::string> Rewritten(const std::string& bytes) {
  tablets::Definition definition;
  std::vector<tablets::NodeEntry> nodes;
  if (!tablets::DecodeDefinition(bytes, &definition, &nodes).ok()) return {};
  return Ok(tablets::EncodeDefinition(definition, nodes));
}

bool Check(std::string_view input) {
  const uint32_t kind = TakeChoice(&input) % kKindCount;
  const std::string bytes(input);
  switch (kind) {
    case kBitmap:
      return CheckBitmap(bytes);
    case kRoot:
      return CheckRecord(bytes, tablets::DecodeRoot, tablets::EncodeRoot);
    case kDefinition:
      return CheckRecord(bytes, Rewritten, [](std::string stored) { return stored; });
    case kRange:
      return CheckRecord(bytes, tablets::DecodeRange, tablets::EncodeRange);
    case kTablet:
      return CheckRecord(bytes, tablets::DecodeTablet, tablets::EncodeTablet);
    case kChange:
      return CheckRecord(bytes, tablets::DecodeChange, tablets::EncodeChange);
    default:
      return CheckRecord(
          bytes, [](std::string_view from) { return tablets::DecodeSamples(from, kSampledRows); },
          tablets::EncodeSamples);
  }
}

/// Lists and runs in up to three containers, and a bit set.
std::vector<std::string> Bitmaps() {
  std::vector<std::string> bitmaps;
  for (const auto& [count, step] : {std::pair(6U, 5U), {40U, 1U}, {4100U, 2U}}) {
    std::vector<uint32_t> rows;
    for (const uint32_t base : {3, 65'600, 131'075}) {
      for (uint32_t i = 0; i < count; ++i) rows.push_back(base + i * step + i / 10 % 400);
      std::ranges::sort(rows);
      bitmaps.push_back(RowSet::Of(rows).Serialize());
      if (count > 4096) break;
    }
  }
  return bitmaps;
}

}  // namespace

Target MakeTarget() {
  std::vector<std::string> seeds;
  const auto add = [&](Kind kind, const std::string& bytes) {
    seeds.push_back(bytes + ChoiceBytes(kind));
  };
  for (const std::string& bitmap : Bitmaps()) add(kBitmap, bitmap);
  const Tables tables;
  const Context& context = tables.context();
  for (const char* path : {"/plain", "/spread"}) {
    const auto snapshot = Ok(tablets::Snapshot::Open(context, Ok(Uri::Parse(path)),
                                                     {SnapshotChoice::Kind::kVersion, 4}));
    add(kRoot, EncodeRoot(snapshot->root()));
    add(kDefinition, Ok(EncodeDefinition(snapshot->definition(), snapshot->nodes())));
    add(kRange, EncodeRange(Ok(snapshot->Ranges(context)).back()));
    add(kChange, EncodeChange(Ok(snapshot->Changes(context)).front()));
    const tablets::Tablet tablet = Ok(snapshot->Tablets(context)).front();
    add(kTablet, EncodeTablet(tablet));
    for (const tablets::DataFile& file : tablet.files) {
      if (file.rows != kSampledRows) continue;
      add(kSamples, EncodeSamples(Ok(snapshot->LoadSamples(context, file))));
    }
  }
  return {.seeds = seeds, .run = Check};
}

}  // namespace scantoken::test
