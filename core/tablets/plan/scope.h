#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/source/part.h"
#include "core/tablets/keys/partition.h"
#include "core/tablets/read/request.h"
#include "core/token/flat.h"
#include "schema/tablets_generated.h"

namespace scantoken::tablets {

/// What every kind of work has: the keys that it covers, and what its column names mean.
struct Scope {
  /// The primary key's columns, so that bounds can be checked and shown without the table.
  SchemaPtr key;
  std::vector<uint32_t> range_columns;
  Partition partition;
  KeyRange keys;
  /// Of at least the columns that the part uses.
  ColumnIds ids;

  /// For all of a table, until the bounds are set.
  static Scope Of(const Definition& definition, ColumnIds ids);

  /// For the "bounds" of a token's report.
  [[nodiscard]] Json BoundsToJson() const;
  /// STALE if a column was dropped, and INVALID_TOKEN if the table was never like this.
  Status CheckAgainst(const Definition& definition, const ReadSpec& spec) const;
};

Result<flatbuffers::Offset<fb::tablets::Scope>> EncodeScope(FlatBuilder& builder,
                                                            const Scope& scope,
                                                            const ReadSpec& spec);

/// The verified root of `part.work`. Failures, here and below, are INVALID_TOKEN.
Result<const fb::tablets::Work*> VerifyWork(const Part& part);
Result<Scope> DecodeScope(const fb::tablets::Scope* stored, const ReadSpec& spec);
Status BadWork(std::string_view why);

}  // namespace scantoken::tablets
