#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/source/offset.h"
#include "core/tablets/read/request.h"

namespace scantoken::tablets {

/// A place among the rows of one version, which are ordered by tablet and then by key. It lies
/// before `key` in the tablet that starts at `partition`, so both images of a row are on one side.
struct Cut {
  std::string partition;
  std::string key;

  auto operator<=>(const Cut&) const = default;
};

/// The rows of one version between two cuts.
struct Stretch {
  int64_t version = 0;
  /// The version's live rows, rather than what its commit changed.
  bool is_snapshot = false;
  Cut from;
  /// Absent for the end.
  std::optional<Cut> to;
};

/// How far a stream has come.
struct Position {
  int64_t version = 0;
  /// How far into `version`. Absent once all of it has been given.
  std::optional<Cut> cut;
  /// Whether `cut` lies in the stream's first snapshot.
  bool in_snapshot = false;

  /// The first version with rows still to give.
  [[nodiscard]] int64_t next_version() const { return cut ? version : version + 1; }
  [[nodiscard]] bool IsBefore(const Position& other) const;
  /// Whether one stream can pass through both.
  [[nodiscard]] bool SharesStreamWith(const Position& other) const;
  /// What of `number`, a version, lies between this and `end`.
  [[nodiscard]] Stretch StretchTo(const Position& end, int64_t number) const;
};

/// What an offset says.
struct Offset {
  Position position;
  /// The columns that the stream began with.
  ColumnIds columns;

  [[nodiscard]] std::string Encode(const OffsetCodec& codec) const;
  static Result<Offset> Decode(const OffsetCodec& codec, std::string_view text);
};

}  // namespace scantoken::tablets
