#include "core/tablets/changes/changes_source.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <utility>

#include "core/source/conform.h"
#include "core/tablets/changes/changes_work.h"
#include "core/tablets/read/data_file.h"

namespace scantoken::tablets {
namespace {

/// Tells which of some ascending keys a source has.
class KeyProbe {
 public:
  explicit KeyProbe(std::unique_ptr<KeyedSource> source) : source_(std::move(source)) {}

  Result<bool> Has(std::string_view key) {
    while (source_ != nullptr) {
      if (at_ < keys_.size()) at_ = keys_.LowerBound(key, at_);
      if (at_ < keys_.size()) return keys_[at_] == key;
      STK_ASSIGN(KeyedBatch batch, source_->Next(INT64_MAX));
      if (batch.rows == nullptr) source_.reset();
      keys_ = std::move(batch.keys);
      at_ = 0;
    }
    return false;
  }

 private:
  std::unique_ptr<KeyedSource> source_;
  KeyList keys_;
  size_t at_ = 0;
};

/// The rows of a lane, with each one's ChangeKind as a last column.
class LaneSource final : public KeyedSource {
 public:
  LaneSource(Lane lane, std::unique_ptr<KeyedSource> rows, std::unique_ptr<KeyedSource> partners,
             arrow::MemoryPool* pool)
      : lane_(std::move(lane)),
        rows_(std::move(rows)),
        partners_(std::move(partners)),
        pool_(pool) {}

  Result<KeyedBatch> Next(int64_t wanted) override {
    while (true) {
      STK_ASSIGN(KeyedBatch batch, rows_->Next(wanted));
      if (batch.rows == nullptr) return batch;
      STK_ASSIGN(std::vector<uint8_t> kinds, Classify(&batch));
      const int64_t count = std::ssize(kinds);
      if (count == 0) continue;
      const auto column =
          std::make_shared<arrow::UInt8Array>(count, arrow::Buffer::FromVector(std::move(kinds)));
      STK_ASSIGN(batch.rows, batch.rows->AddColumn(batch.rows->num_columns(),
                                                   std::string(kChangeColumn), column));
      return batch;
    }
  }

 private:
  /// Leaves in `batch` only the rows of this lane, and gives their kinds.
  Result<std::vector<uint8_t>> Classify(KeyedBatch* batch) {
    const KeyList& keys = batch->keys;
    if (lane_.alone && lane_.alone == lane_.paired) {
      return std::vector<uint8_t>(keys.size(), static_cast<uint8_t>(*lane_.alone));
    }
    std::vector<uint8_t> kinds;
    std::vector<uint32_t> kept;
    for (uint32_t row = 0; row < keys.size(); ++row) {
      STK_ASSIGN(const bool is_paired, partners_.Has(keys[row]));
      if (const std::optional<ChangeKind> kind = is_paired ? lane_.paired : lane_.alone) {
        kinds.push_back(static_cast<uint8_t>(*kind));
        kept.push_back(row);
      }
    }
    if (kept.size() == keys.size()) return kinds;
    KeyList kept_keys;
    for (const uint32_t row : kept) kept_keys.Add(keys[row]);
    batch->keys = std::move(kept_keys);
    STK_ASSIGN(batch->rows, TakeRows(batch->rows, kept, pool_));
    return kinds;
  }

  Lane lane_;
  std::unique_ptr<KeyedSource> rows_;
  KeyProbe partners_;
  arrow::MemoryPool* pool_;
};

Result<ArrayPtr> NameKinds(const arrow::UInt8Array& kinds, arrow::MemoryPool* pool) {
  const int64_t count = kinds.length();
  STK_ASSIGN(const std::shared_ptr<arrow::Buffer> offsets,
             arrow::AllocateBuffer((count + 1) * int64_t{sizeof(int32_t)}, pool));
  auto* ends = offsets->mutable_data_as<int32_t>();
  ends[0] = 0;
  for (int64_t row = 0; row < count; ++row) {
    ends[row + 1] = ends[row] + static_cast<int32_t>(kChangeNames[kinds.Value(row)].size());
  }
  STK_ASSIGN(const std::shared_ptr<arrow::Buffer> text, arrow::AllocateBuffer(ends[count], pool));
  char* next = text->mutable_data_as<char>();
  for (int64_t row = 0; row < count; ++row) {
    const std::string_view name = kChangeNames[kinds.Value(row)];
    next = std::copy(name.begin(), name.end(), next);
  }
  return std::make_shared<arrow::StringArray>(count, offsets, text);
}

Result<ArrayPtr> Repeat(int64_t value, int64_t count, arrow::MemoryPool* pool) {
  STK_ASSIGN(const std::shared_ptr<arrow::Buffer> values,
             arrow::AllocateBuffer(count * int64_t{sizeof value}, pool));
  std::fill_n(values->mutable_data_as<int64_t>(), count, value);
  return std::make_shared<arrow::Int64Array>(count, values);
}

class ChangesSource final : public Source {
 public:
  ChangesSource(Context context, Part part, ChangesWork work, Counters* counters)
      : context_(std::move(context)),
        part_(std::move(part)),
        work_(std::move(work)),
        counters_(counters) {}

  /// Opens the first version of the work that is left.
  Status Open() {
    STK_ASSIGN(const OpenVersion version, OpenVersion::Open(context_, part_, work_));
    std::vector<MergeInput> inputs;
    int64_t rows = 0;
    for (const Lane& lane : version.lanes) {
      STK_ASSIGN(const std::vector<Selection> own, version.Select(context_, work_, lane));
      const int64_t rows_before = rows;
      for (const Selection& selection : own) {
        rows += selection.Estimated().rows;
        counters_->files_skipped += selection.files_skipped;
      }
      if (rows == rows_before) continue;
      std::vector<Selection> partners;
      if (lane.alone != lane.paired) {
        STK_ASSIGN(partners, version.SelectPartners(context_, work_, lane));
      }
      inputs.push_back(InputOf(lane, FilesOf(own, &progress_), FilesOf(partners, nullptr)));
    }
    most_rows_left_ = rows;
    merged_ = Merge(context_, std::move(inputs), part_.spec.settings.batch_rows);
    return Status::OK();
  }

  Result<BatchPtr> Next(int64_t wanted) override {
    while (true) {
      STK_ASSIGN(KeyedBatch batch, merged_->Next(wanted));
      if (batch.rows != nullptr) return Give(std::move(batch));
      latest_keys_ = {};
      most_rows_left_.reset();
      ended_ = !work_.DropFirstVersion();
      if (ended_) return nullptr;
      STK_TRY(Open());
    }
  }

  Result<std::optional<Part>> Remainder(int64_t unsent) const override {
    if (ended_) return std::nullopt;
    ChangesWork rest = work_;
    if (unsent == 0 && most_rows_left_ == 0) {
      if (!rest.DropFirstVersion()) return std::nullopt;
    } else if (latest_keys_.size() > 0) {
      const size_t row = latest_keys_.size() - std::max<int64_t>(unsent, 1);
      const bool is_new =
          IsNewRow(static_cast<ChangeKind>(latest_kinds_->Value(static_cast<int64_t>(row))));
      const bool key_is_done = unsent == 0 && is_new;
      rest.resume_key = key_is_done ? KeyAfter(latest_keys_[row]) : latest_keys_[row];
      rest.resumes_at_new_row = unsent > 0 ? is_new : !is_new;
    }
    Part part = part_;
    const Estimate& whole = part_.estimate;
    part.estimate.rows = std::max<int64_t>(whole.rows - (rows_given_ - unsent), 0);
    part.estimate.bytes = static_cast<int64_t>(Int128{whole.bytes} * part.estimate.rows /
                                               std::max<int64_t>(whole.rows, 1));
    return rest.Into(std::move(part));
  }

  [[nodiscard]] double progress() const override { return std::clamp(progress_, 0.0, 1.0); }

 private:
  std::vector<MergeInput> FilesOf(const std::vector<Selection>& selections, double* progress) {
    const auto all_rows = static_cast<double>(std::max<int64_t>(part_.estimate.rows, 1));
    std::vector<MergeInput> inputs;
    for (const Selection& selection : selections) {
      for (const SelectedFile& selected : selection.files) {
        FileRead read{selection.snapshot, selected.nodes, selected.file, selection.request};
        read.counters = counters_;
        read.progress = progress;
        read.weight = static_cast<double>(selected.rows) / all_rows;
        inputs.push_back(MergeInputOf(context_, std::move(read)));
      }
    }
    return inputs;
  }

  MergeInput InputOf(const Lane& lane, std::vector<MergeInput> own,
                     std::vector<MergeInput> partners) {
    return {"",
            [this, lane, own = std::move(own),
             partners = std::move(partners)]() -> Result<std::unique_ptr<KeyedSource>> {
              const int64_t batch_rows = part_.spec.settings.batch_rows;
              return std::make_unique<LaneSource>(lane, Merge(context_, own, batch_rows),
                                                  Merge(context_, partners, batch_rows),
                                                  context_.pool());
            }};
  }

  Result<BatchPtr> Give(KeyedBatch batch) {
    const int64_t count = batch.rows->num_rows();
    std::vector<ArrayPtr> columns = batch.rows->columns();
    auto kinds = std::static_pointer_cast<arrow::UInt8Array>(columns.back());
    STK_ASSIGN(columns.back(), NameKinds(*kinds, context_.pool()));
    STK_ASSIGN(columns.emplace_back(), Repeat(work_.versions[0].first, count, context_.pool()));
    BatchPtr rows = arrow::RecordBatch::Make(part_.spec.projection, count, std::move(columns));
    latest_kinds_ = std::move(kinds);
    latest_keys_ = std::move(batch.keys);
    rows_given_ += count;
    if (most_rows_left_) *most_rows_left_ -= count;
    return rows;
  }

  Context context_;
  Part part_;
  /// From the version that is being read on.
  ChangesWork work_;
  Counters* counters_;
  double progress_ = 0;
  std::unique_ptr<KeyedSource> merged_;
  /// In this version, once it is open.
  std::optional<int64_t> most_rows_left_;
  KeyList latest_keys_;
  std::shared_ptr<arrow::UInt8Array> latest_kinds_;
  int64_t rows_given_ = 0;
  bool ended_ = false;
};

}  // namespace

Result<std::unique_ptr<Source>> ReadChanges(const Context& context, const Part& part,
                                            Counters* counters) {
  STK_ASSIGN(ChangesWork work, ChangesWork::Decode(part));
  auto source = std::make_unique<ChangesSource>(context, part, std::move(work), counters);
  STK_TRY(source->Open());
  return source;
}

}  // namespace scantoken::tablets
