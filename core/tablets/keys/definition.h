#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/limits.h"
#include "core/base/type_name.h"
#include "core/io/uri.h"
#include "core/tablets/keys/key_codec.h"

namespace scantoken::tablets {

inline constexpr Limit kKeyColumnLimit{"primary-key column count", 64};

struct TableColumn {
  /// From 1. It survives a rename and is never used again.
  uint32_t id = 0;
  std::string name;
  TypePtr type;
  bool nullable = true;
};

struct HashDimension {
  /// Positions in the primary key, ascending.
  std::vector<uint32_t> columns;
  uint32_t buckets = 0;
  uint32_t seed = 0;

  auto operator<=>(const HashDimension&) const = default;
};

using HashSchema = std::vector<HashDimension>;

/// Some values of the range columns, and how their rows are hashed.
struct Range {
  KeyRange bounds;
  HashSchema hash;

  bool operator==(const Range&) const = default;
};

/// A place that keeps replicas.
struct Node {
  std::string host;
  std::string location;
  Uri uri;
};

/// What a table is, apart from its ranges, of which there can be very many.
struct Definition {
  std::vector<TableColumn> columns;
  uint32_t next_column_id = 1;
  /// Column ids, in key order.
  std::vector<uint32_t> primary_key;
  /// Positions in the primary key, in the order declared.
  std::vector<uint32_t> range_columns;
  /// For a range that names none of its own.
  HashSchema hash;
  std::vector<Node> nodes;
  uint32_t replicas = 1;

  /// Null if there is none. A name must match exactly.
  [[nodiscard]] const TableColumn* FindColumn(uint32_t id) const;
  [[nodiscard]] const TableColumn* FindColumn(std::string_view name) const;
  [[nodiscard]] const TableColumn& KeyColumn(size_t position) const;
  [[nodiscard]] std::vector<std::string> KeyNames() const;
  [[nodiscard]] bool IsKeyColumn(uint32_t id) const;
  [[nodiscard]] SchemaPtr Schema() const;

  /// Checks every rule. All else in this folder needs a definition that has passed, so call it
  /// after decoding or altering one. Failures are INVALID_ARGUMENT or LIMIT_EXCEEDED.
  Status Check() const;
};

/// Checks a hash schema against a primary key of `key_columns` columns.
Status CheckHashSchema(const HashSchema& hash, size_t key_columns);

/// The product of the bucket counts: how many tablets a range begins with.
int64_t BucketCombinations(const HashSchema& hash);

}  // namespace scantoken::tablets
