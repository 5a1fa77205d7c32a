#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/source/write.h"
#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// What some rows do to a table, apart from the rows themselves.
struct Action {
  WriteMode mode = WriteMode::kInsert;
  /// The ids of the columns that the rows have, ascending.
  std::vector<uint32_t> columns;

  bool operator==(const Action&) const = default;
};

/// Rows of one action, in which no key repeats.
struct Step {
  Action action;
  /// Those of the columns that the input gave. An insert fills the others with nulls.
  std::vector<uint32_t> given_columns;
  /// The files for each tablet as it was then, in key order. Their blobs are in place.
  std::vector<Tablet> tablets;
};

std::string EncodeSteps(const std::vector<Step>& steps);

/// What a writer hands to the committer: it names a lease file, which holds the steps.
struct Stage {
  std::string table_id;
  std::string id;
  /// In microseconds: how long the lease lasts, and about when it ends.
  int64_t lease = 0;
  int64_t lease_end = 0;
  /// Without rows there is no lease file.
  int64_t rows = 0;
  uint64_t contents_checksum = 0;

  [[nodiscard]] std::string Encode() const;
  /// Failures are INVALID_ARGUMENT or NEEDS_UPGRADE.
  static Result<Stage> Parse(std::string_view bytes);

  [[nodiscard]] std::string ledger_key() const;
  [[nodiscard]] Uri LeaseFile(const Uri& table) const;
  /// STALE if the lease is gone.
  Result<std::vector<Step>> LoadSteps(const Context& context, const Snapshot& head) const;
};

}  // namespace scantoken::tablets
