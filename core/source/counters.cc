#include "core/source/counters.h"

#include <array>

namespace scantoken {

std::span<const CounterField> CounterFields() {
#define STK_COUNTER(name) \
  CounterField { #name, &Counters::name }
  static constexpr std::array kFields = {
      STK_COUNTER(rows_returned),
      STK_COUNTER(batches_returned),
      STK_COUNTER(rows_scanned),
      STK_COUNTER(rows_from_metadata),
      STK_COUNTER(rows_deleted),
      STK_COUNTER(bytes_read),
      STK_COUNTER(read_requests),
      STK_COUNTER(files_opened),
      STK_COUNTER(files_skipped),
      STK_COUNTER(row_groups_read),
      STK_COUNTER(row_groups_skipped_by_statistics),
      STK_COUNTER(row_groups_skipped_by_bloom_filter),
      STK_COUNTER(row_groups_skipped_by_dictionary),
      STK_COUNTER(rows_skipped_by_page_index),
      STK_COUNTER(pages_read),
      STK_COUNTER(pages_skipped),
      STK_COUNTER(replica_failovers),
  };
#undef STK_COUNTER
  static_assert(kFields.size() == sizeof(Counters) / sizeof(int64_t), "a counter has no name");
  return kFields;
}

}  // namespace scantoken
