#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"
#include "core/tablets/keys/definition.h"

namespace scantoken::tablets {

/// A new table.
struct TableSpec {
  Definition definition;
  /// Sorted and disjoint, with the splits applied. There is at least one.
  std::vector<Range> ranges;
};

/// Failures here are INVALID_ARGUMENT or LIMIT_EXCEEDED, and name the place in the JSON.
Result<TableSpec> ParseTableSpec(std::string_view text);

/// {"name": ..., "type": ..., "nullable": ...}, without an id.
Result<TableColumn> ParseColumn(const Json& json, std::string_view where);
/// {"host": ..., "location": ..., "uri": ...}
Result<Node> ParseNode(const Json& json, std::string_view where);

/// These two take JSON from ParseExactJson.
/// {"lower": [...], "upper": [...], "hash": [...]}, each optional. The range is not empty.
Result<Range> ParseRange(const Json& json, const Definition& definition, std::string_view where);
/// Values of the first range columns, as an encoded bound. The rest take their least values.
Result<std::string> ParseRangeKey(const Json& json, const Definition& definition,
                                  std::string_view where);

/// A scan's `[lower, upper)`, each a JSON array that holds a primary key or a prefix of one.
Result<KeyRange> ParseKeyBounds(const std::optional<std::string>& lower,
                                const std::optional<std::string>& upper, const KeyCodec& codec);

/// As a spec writes them.
Json NamesToJson(const std::vector<uint32_t>& positions, const std::vector<std::string>& key_names);
Json HashSchemaToJson(const HashSchema& hash, const std::vector<std::string>& key_names);
Json RangeToJson(const KeyRange& range, const KeyCodec& codec);
/// For messages, such as "[(1), (5))" or "[(5), unbounded)".
std::string RangeToText(const KeyRange& range, const KeyCodec& codec);

}  // namespace scantoken::tablets
