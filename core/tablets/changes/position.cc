#include "core/tablets/changes/position.h"

#include <utility>

#include "core/base/text.h"
#include "core/tablets/changes/columns.h"

namespace scantoken::tablets {
namespace {

constexpr std::string_view kInSnapshot = "snapshot";
constexpr std::string_view kInCommit = "commit";

Status Damaged(std::string_view field) {
  return Error(Code::kInvalidArgument, "the offset is damaged: its field ", Quote(field),
               " is not valid; pass an offset just as the stream gave it");
}

Result<std::string> BytesOf(const StreamPosition& stored, std::string_view field) {
  STK_ASSIGN(const std::string hex, stored.Text(field));
  std::optional<std::string> bytes = FromHex(hex);
  if (!bytes) return Damaged(field);
  return *std::move(bytes);
}

Result<Position> PositionOf(const StreamPosition& stored) {
  Position position;
  STK_ASSIGN(position.version, stored.Integer("version"));
  if (position.version < 0 || position.version == INT64_MAX) return Damaged("version");
  if (!stored.fields.contains("within")) return position;
  STK_ASSIGN(const std::string within, stored.Text("within"));
  if (within != kInSnapshot && within != kInCommit) return Damaged("within");
  if (position.version < kFirstVersion) return Damaged("version");
  position.in_snapshot = within == kInSnapshot;
  Cut& cut = position.cut.emplace();
  STK_ASSIGN(cut.partition, BytesOf(stored, "tablet"));
  STK_ASSIGN(cut.key, BytesOf(stored, "key"));
  return position;
}

Result<ColumnIds> ColumnsOf(const StreamPosition& stored) {
  ColumnIds columns;
  for (const auto& [field, value] : stored.fields) {
    // Any other name may be a later release's optional field.
    if (field.size() < 2 || field[0] != 'c' || field[1] < '0' || field[1] > '9') continue;
    const int64_t id = ParseInteger(std::string_view(field).substr(1)).value_or(0);
    STK_ASSIGN(const std::string name, stored.Text(field));
    if (id < 1 || id >= kChangeId || field != StoredName(static_cast<uint32_t>(id)) ||
        name == kChangeColumn || name == kVersionColumn || !columns.emplace(name, id).second) {
      return Damaged(field);
    }
  }
  return columns;
}

}  // namespace

bool Position::IsBefore(const Position& other) const {
  if (version != other.version) return version < other.version;
  return cut && (!other.cut || *cut < *other.cut);
}

bool Position::SharesStreamWith(const Position& other) const {
  if (in_snapshot && other.in_snapshot) return version == other.version;
  if (in_snapshot) return other.next_version() > version;
  return !other.in_snapshot || next_version() > other.version;
}

Stretch Position::StretchTo(const Position& end, int64_t number) const {
  Stretch stretch{.version = number};
  if (number == version && cut) {
    stretch.is_snapshot = in_snapshot;
    stretch.from = *cut;
  }
  if (number == end.version) stretch.to = end.cut;
  return stretch;
}

std::string Offset::Encode(const OffsetCodec& codec) const {
  StreamPosition stored;
  stored.fields["version"] = position.version;
  if (position.cut) {
    stored.fields["within"] = std::string(position.in_snapshot ? kInSnapshot : kInCommit);
    stored.fields["tablet"] = ToHex(position.cut->partition);
    stored.fields["key"] = ToHex(position.cut->key);
  }
  for (const auto& [name, id] : columns) stored.fields[StoredName(id)] = name;
  return codec.Encode(stored);
}

Result<Offset> Offset::Decode(const OffsetCodec& codec, std::string_view text) {
  STK_ASSIGN(const StreamPosition stored, codec.Decode(text));
  Offset offset;
  STK_ASSIGN(offset.position, PositionOf(stored));
  STK_ASSIGN(offset.columns, ColumnsOf(stored));
  return offset;
}

}  // namespace scantoken::tablets
