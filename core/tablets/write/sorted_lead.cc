#include "core/tablets/write/sorted_lead.h"

#include <arrow/record_batch.h>

namespace scantoken::tablets {
namespace {

/// Fewer may be in order by chance, and would only leave a tiny file.
constexpr size_t kLeastFirstRows = 1000;

}  // namespace

SortedLead::SortedLead(Shelf shelf, const std::vector<uint32_t>& columns, uint32_t tablet)
    : shelf_(std::move(shelf)),
      schema_(StoredSchema(shelf_.snapshot->definition(), columns)),
      tablet_(tablet),
      writer_(shelf_, columns) {}

std::unique_ptr<SortedLead> SortedLead::Begin(Shelf shelf, const std::vector<uint32_t>& columns,
                                              const KeyList& keys,
                                              const std::vector<uint32_t>& tablets) {
  if (keys.size() < kLeastFirstRows) return nullptr;
  std::unique_ptr<SortedLead> lead(new SortedLead(std::move(shelf), columns, tablets[0]));
  return lead->Continues(keys, tablets) ? std::move(lead) : nullptr;
}

bool SortedLead::Continues(const KeyList& keys, const std::vector<uint32_t>& tablets) const {
  for (size_t row = 0; row < keys.size(); ++row) {
    if (tablets[row] != tablet_ || (row > 0 && keys[row] <= keys[row - 1])) return false;
  }
  return keys[0] >= least_next_;
}

Status SortedLead::Append(const std::vector<ArrayPtr>& columns, const KeyList& keys) {
  least_next_ = KeyAfter(keys[keys.size() - 1]);
  const auto rows = static_cast<int64_t>(keys.size());
  return writer_.Append(arrow::RecordBatch::Make(schema_, rows, columns), keys);
}

}  // namespace scantoken::tablets
