#include "core/tablets/write/unique_keys.h"

#include <utility>

#include "core/source/conform.h"

namespace scantoken::tablets {
namespace {

class UniqueSource final : public KeyedSource {
 public:
  UniqueSource(std::unique_ptr<KeyedSource> rows, WriteMode mode, const KeyCodec& codec,
               arrow::MemoryPool* pool)
      : rows_(std::move(rows)), mode_(mode), codec_(codec), pool_(pool) {}

  // Reads one batch ahead, since the next one may begin with this one's last key.
  Result<KeyedBatch> Next(int64_t wanted) override {
    if (!std::exchange(has_begun_, true)) {
      STK_ASSIGN(ahead_, rows_->Next(wanted));
    }
    while (ahead_.rows != nullptr) {
      KeyedBatch batch = std::move(ahead_);
      STK_ASSIGN(ahead_, rows_->Next(wanted));
      STK_TRY(DropRepeats(&batch));
      if (batch.keys.size() > 0) return batch;
    }
    return KeyedBatch();
  }

 private:
  Status DropRepeats(KeyedBatch* batch) const {
    const KeyList& keys = batch->keys;
    const auto is_repeated = [&](size_t row) {
      return row + 1 < keys.size() ? keys[row] == keys[row + 1]
                                   : ahead_.rows != nullptr && keys[row] == ahead_.keys[0];
    };
    size_t first = 0;
    while (first < keys.size() && !is_repeated(first)) ++first;
    if (first == keys.size()) return Status::OK();
    if (mode_ == WriteMode::kInsert) return KeyGivenTwice(codec_, keys[first]);
    std::vector<uint32_t> kept;
    KeyList kept_keys;
    for (uint32_t row = 0; row < keys.size(); ++row) {
      if (is_repeated(row)) continue;
      kept.push_back(row);
      kept_keys.Add(keys[row]);
    }
    batch->keys = std::move(kept_keys);
    return TakeRows(batch->rows, kept, pool_).Value(&batch->rows);
  }

  std::unique_ptr<KeyedSource> rows_;
  WriteMode mode_;
  const KeyCodec& codec_;
  arrow::MemoryPool* pool_;
  bool has_begun_ = false;
  KeyedBatch ahead_;
};

}  // namespace

Status KeyGivenTwice(const KeyCodec& codec, std::string_view key) {
  return Error(Code::kAlreadyExists, "the key ", codec.ToText(key),
               " is in the input twice; remove one, or upsert to keep the last");
}

std::unique_ptr<KeyedSource> UniqueKeys(std::unique_ptr<KeyedSource> rows, WriteMode mode,
                                        const KeyCodec& codec, arrow::MemoryPool* pool) {
  return std::make_unique<UniqueSource>(std::move(rows), mode, codec, pool);
}

}  // namespace scantoken::tablets
