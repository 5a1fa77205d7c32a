#include "core/tablets/plan/rows_source.h"

#include <algorithm>
#include <utility>

#include "core/tablets/plan/rows_work.h"
#include "core/tablets/read/data_file.h"

namespace scantoken::tablets {
namespace {

class SelectionSource : public Source {
 public:
  SelectionSource(Context context, Selection selection, Counters* counters)
      : context_(std::move(context)),
        selection_(std::move(selection)),
        estimate_(selection_.Estimated()),
        counters_(counters) {
    counters->files_skipped += selection_.files_skipped;
  }

  [[nodiscard]] double progress() const override { return std::clamp(progress_, 0.0, 1.0); }

 protected:
  FileRead ReadOf(const SelectedFile& selected) {
    return {.snapshot = selection_.snapshot,
            .nodes = selected.nodes,
            .file = selected.file,
            .request = selection_.request,
            .counters = counters_,
            .progress = &progress_,
            .weight = static_cast<double>(selected.rows) / static_cast<double>(estimate_.rows)};
  }

  Context context_;
  Selection selection_;
  Estimate estimate_;

 private:
  Counters* counters_;
  double progress_ = 0;
};

class UnorderedSource final : public SelectionSource {
 public:
  using SelectionSource::SelectionSource;

  Result<BatchPtr> Next(int64_t wanted) override {
    for (; file_ < selection_.files.size(); ++file_, reader_.reset()) {
      if (reader_ == nullptr) {
        STK_TRY(context_.cancel.Check());
        STK_ASSIGN(reader_, OpenDataFile(context_, ReadOf(selection_.files[file_])));
      }
      STK_ASSIGN(FileBatch batch, reader_->Next(wanted));
      if (batch.rows != nullptr) return std::move(batch.rows);
    }
    return nullptr;
  }

  Result<std::optional<Part>> Remainder(int64_t /*unsent*/) const override {
    return Error(Code::kInternal, "a token that is not fault-tolerant was asked to resume");
  }

 private:
  size_t file_ = 0;
  std::unique_ptr<FileReader> reader_;
};

class OrderedSource final : public SelectionSource {
 public:
  OrderedSource(Context context, Selection selection, Counters* counters, Part part, RowsWork work)
      : SelectionSource(std::move(context), std::move(selection), counters),
        part_(std::move(part)),
        work_(std::move(work)) {
    work_.version = selection_.snapshot->version();
    std::vector<MergeInput> inputs;
    for (const SelectedFile& selected : selection_.files) {
      inputs.push_back({selected.file.min_key,
                        [this, &selected] { return OpenKeyedFile(context_, ReadOf(selected)); }});
    }
    merged_ = Merge(context_, std::move(inputs), part_.spec.settings.batch_rows);
  }

  Result<BatchPtr> Next(int64_t wanted) override {
    STK_ASSIGN(KeyedBatch batch, merged_->Next(wanted));
    ended_ = batch.rows == nullptr;
    if (!ended_) {
      latest_keys_ = std::move(batch.keys);
      rows_given_ += static_cast<int64_t>(latest_keys_.size());
    }
    return std::move(batch.rows);
  }

  Result<std::optional<Part>> Remainder(int64_t unsent) const override {
    if (ended_) return std::nullopt;
    RowsWork rest = work_;
    KeyRange& keys = rest.scope.keys;
    if (unsent > 0) {
      keys.lower = latest_keys_[latest_keys_.size() - unsent];
    } else if (latest_keys_.size() > 0) {
      const KeyCodec& codec = selection_.snapshot->partitioner().key_codec();
      const std::vector<Value> next =
          codec.Ceiling(KeyAfter(latest_keys_[latest_keys_.size() - 1]));
      if (next.empty()) return std::nullopt;
      keys.lower = codec.Encode(next);
    }
    Part part = part_;
    part.estimate.rows = estimate_.rows - rows_given_ + unsent;
    if (part.estimate.rows <= 0 || !HasFileIn(keys)) return std::nullopt;
    part.estimate.bytes =
        static_cast<int64_t>(Int128{estimate_.bytes} * part.estimate.rows / estimate_.rows);
    return rest.Into(std::move(part));
  }

 private:
  [[nodiscard]] bool HasFileIn(const KeyRange& keys) const {
    const KeyRange wanted = keys.Intersect(selection_.request.filter_keys);
    return std::any_of(selection_.files.begin(), selection_.files.end(), [&](const auto& each) {
      return wanted.Overlaps(KeyRange::Closed(each.file.min_key, each.file.max_key));
    });
  }

  Part part_;
  RowsWork work_;
  std::unique_ptr<KeyedSource> merged_;
  KeyList latest_keys_;
  int64_t rows_given_ = 0;
  bool ended_ = false;
};

}  // namespace

Result<std::unique_ptr<Source>> ReadRows(const Context& context, const Part& part,
                                         Counters* counters) {
  STK_ASSIGN(RowsWork work, RowsWork::Decode(part));
  STK_ASSIGN(Selection selection, work.Resolve(context, part));
  if (!part.spec.settings.fault_tolerant) {
    return std::make_unique<UnorderedSource>(context, std::move(selection), counters);
  }
  return std::make_unique<OrderedSource>(context, std::move(selection), counters, part,
                                         std::move(work));
}

}  // namespace scantoken::tablets
