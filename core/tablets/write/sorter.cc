#include "core/tablets/write/sorter.h"

#include <algorithm>
#include <set>

#include "core/tablets/write/shelf.h"
#include "core/tablets/write/unique_keys.h"

namespace scantoken::tablets {
namespace {

/// A merge holds one block of each spill, so this many blocks fill a quarter of the buffer.
constexpr size_t kMostSpillsMerged = 128;
constexpr int64_t kLeastBlockBytes = 16 << 10;
constexpr int64_t kBatchBytes = 4 << 20;
/// An array holds at most 2 GiB of text.
constexpr int64_t kMostBufferBytes = int64_t{1} << 30;
constexpr int64_t kMergedRows = 16 << 10;

}  // namespace

Sorter::Sorter(const Context& context, const Snapshot& snapshot, Workspace& workspace,
               const Action& action, int64_t buffer_bytes, int64_t first_row)
    : context_(context),
      snapshot_(snapshot),
      workspace_(workspace),
      mode_(action.mode),
      schema_(StoredSchema(snapshot.definition(), action.columns)),
      buffer_bytes_(std::min(buffer_bytes, kMostBufferBytes)),
      first_row_(first_row) {}

int64_t Sorter::block_bytes() const {
  return std::max(kLeastBlockBytes, buffer_bytes_ / static_cast<int64_t>(4 * kMostSpillsMerged));
}

Status Sorter::Add(const std::vector<ArrayPtr>& columns, const KeyList& keys,
                   const std::vector<uint32_t>& tablets) {
  if (buffer_ != nullptr && buffer_->bytes() >= buffer_bytes_) STK_TRY(SpillBuffer());
  if (buffer_ == nullptr) buffer_ = std::make_unique<RowBuffer>(context_, schema_);
  return buffer_->Add(columns, keys, tablets);
}

Status Sorter::SortBuffer() {
  return buffer_->Sort(mode_, snapshot_.partitioner().key_codec(), first_row_);
}

Status Sorter::SpillBuffer() {
  STK_TRY(SortBuffer());
  STK_ASSIGN(auto spill, Spill::Create(context_, workspace_, snapshot_.table(), schema_));
  for (const uint32_t tablet : buffer_->Tablets()) {
    STK_TRY(spill->Append(tablet, *buffer_->Read(tablet, block_bytes())));
  }
  STK_TRY(spill->Finish());
  spills_.push_back({std::move(spill)});
  first_row_ += buffer_->rows();
  buffer_.reset();
  while (spills_.size() >= kMostSpillsMerged &&
         spills_[spills_.size() - kMostSpillsMerged].merges == spills_.back().merges) {
    STK_TRY(MergeSpills(kMostSpillsMerged));
  }
  return Status::OK();
}

Status Sorter::MergeSpills(size_t count) {
  const std::span<const Level> inputs = std::span(spills_).last(count);
  std::set<uint32_t> tablets;
  for (const Level& input : inputs) {
    for (const uint32_t tablet : input.spill->Tablets()) tablets.insert(tablet);
  }
  STK_ASSIGN(auto spill, Spill::Create(context_, workspace_, snapshot_.table(), schema_));
  for (const uint32_t tablet : tablets) {
    STK_TRY(spill->Append(tablet, *Merged(tablet, inputs, nullptr)));
  }
  STK_TRY(spill->Finish());
  const int merges = inputs.front().merges + 1;
  spills_.resize(spills_.size() - count);
  spills_.push_back({std::move(spill), merges});
  return Status::OK();
}

Result<std::vector<uint32_t>> Sorter::Finish() {
  STK_TRY(SortBuffer());
  while (spills_.size() > kMostSpillsMerged) STK_TRY(MergeSpills(kMostSpillsMerged));
  std::set<uint32_t> tablets;
  for (const uint32_t tablet : buffer_->Tablets()) tablets.insert(tablet);
  for (const Level& level : spills_) {
    for (const uint32_t tablet : level.spill->Tablets()) tablets.insert(tablet);
  }
  return std::vector(tablets.begin(), tablets.end());
}

std::unique_ptr<KeyedSource> Sorter::Merged(uint32_t tablet, std::span<const Level> spills,
                                            const RowBuffer* buffer) const {
  std::vector<MergeInput> inputs;
  for (const Level& level : spills) {
    if (auto input = level.spill->Read(tablet)) inputs.push_back(*std::move(input));
  }
  if (buffer != nullptr) {
    if (inputs.empty()) return buffer->Read(tablet, kBatchBytes);
    inputs.push_back({"", [=, this]() -> Result<std::unique_ptr<KeyedSource>> {
                        return buffer->Read(tablet, block_bytes());
                      }});
  }
  return UniqueKeys(Merge(context_, std::move(inputs), kMergedRows), mode_,
                    snapshot_.partitioner().key_codec(), context_.pool());
}

std::unique_ptr<KeyedSource> Sorter::Read(uint32_t tablet) const {
  return Merged(tablet, spills_, buffer_.get());
}

}  // namespace scantoken::tablets
