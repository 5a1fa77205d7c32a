#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>

#include "core/base/status.h"
#include "core/io/uri.h"

namespace scantoken {

/// A place in a stream, as fields of the format's own choosing.
struct StreamPosition {
  /// Text is UTF-8: write binary data as hex.
  std::map<std::string, std::variant<int64_t, std::string>, std::less<>> fields;

  /// INVALID_ARGUMENT if the field is absent or of the other type.
  Result<int64_t> Integer(std::string_view name) const;
  Result<std::string> Text(std::string_view name) const;
};

/// Writes and reads the offsets of one table: canonical, versioned and checksummed lines of JSON.
class OffsetCodec {
 public:
  /// `table_id` is binary, and empty if the format has none.
  OffsetCodec(std::string_view format, const Uri& table, std::string_view table_id = {});

  [[nodiscard]] std::string Encode(const StreamPosition& position) const;
  /// A damaged offset or another table's is INVALID_ARGUMENT, a later version's NEEDS_UPGRADE.
  Result<StreamPosition> Decode(std::string_view offset) const;

 private:
  std::string format_;
  std::string table_;
  std::string table_id_;
};

}  // namespace scantoken
