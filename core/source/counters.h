#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace scantoken {

/// What a scanner has done and skipped so far.
struct Counters {
  /// Kept by the Scanner.
  int64_t rows_returned = 0;
  int64_t batches_returned = 0;
  /// Rows of which at least one column was decoded.
  int64_t rows_scanned = 0;
  /// Rows counted without decoding anything.
  int64_t rows_from_metadata = 0;
  int64_t rows_deleted = 0;
  int64_t bytes_read = 0;
  int64_t read_requests = 0;
  int64_t files_opened = 0;
  int64_t files_skipped = 0;
  int64_t row_groups_read = 0;
  int64_t row_groups_skipped_by_statistics = 0;
  int64_t row_groups_skipped_by_bloom_filter = 0;
  int64_t row_groups_skipped_by_dictionary = 0;
  int64_t rows_skipped_by_page_index = 0;
  int64_t pages_read = 0;
  int64_t pages_skipped = 0;
  int64_t replica_failovers = 0;
};

struct CounterField {
  std::string_view name;
  int64_t Counters::* member;
};

/// Every counter under its public name.
std::span<const CounterField> CounterFields();

}  // namespace scantoken
