#include "core/tablets/write/writer.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>

#include <algorithm>

#include "core/base/checksum.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/write/input.h"
#include "core/tablets/write/router.h"
#include "core/tablets/write/shelf.h"
#include "core/tablets/write/sorted_lead.h"
#include "core/tablets/write/sorter.h"

namespace scantoken::tablets {
namespace {

/// Large batches are taken in slices, so that the buffer is not far overfilled.
constexpr int64_t kMostSliceRows = 64 << 10;
constexpr int64_t kSlicesInBuffer = 8;

class TabletsWriter final : public Writer {
 public:
  TabletsWriter(Context context, SnapshotPtr snapshot, WriteConfig config,
                std::unique_ptr<Lease> lease)
      : context_(std::move(context)),
        snapshot_(std::move(snapshot)),
        config_(config),
        lease_(std::move(lease)),
        workspace_(context_, snapshot_->table(), Lease::OwnerFor(lease_->id())),
        router_(context_, snapshot_) {}

  Status Write(const BatchPtr& batch) override {
    return Guarded([&] { return Take(*batch); });
  }

  Result<std::string> Stage() override {
    std::string bytes;
    STK_TRY(Guarded([&] { return Finish().Value(&bytes); }));
    failure_ = Error(Code::kInvalidArgument, "this writer has already staged its rows");
    return bytes;
  }

 private:
  template <typename Work>
  Status Guarded(Work work) {
    STK_TRY(failure_);
    // Stays if an exception passes.
    failure_ = Error(Code::kInternal, "an earlier call to this writer was interrupted");
    failure_ = work();
    if (CodeOf(failure_) == Code::kNotFound) {
      const Status lease = CheckLeases(context_, {lease_->uri()});
      if (!lease.ok()) failure_ = lease;
    }
    return failure_;
  }

  Status Take(const arrow::RecordBatch& batch) {
    STK_TRY(context_.cancel.Check());
    if (!shape_ || !shape_->schema()->Equals(*batch.schema())) {
      STK_ASSIGN(shape_, InputShape::Match(definition(), config_.mode, batch.schema()));
      has_new_shape_ = true;
    }
    if (batch.num_rows() == 0) return Status::OK();
    if (std::exchange(has_new_shape_, false)) STK_TRY(AdoptShape());
    const int64_t row_bytes = (arrow::util::TotalBufferSize(batch) / batch.num_rows()) + 1;
    const int64_t slice_rows =
        std::clamp<int64_t>(config_.buffer_bytes / kSlicesInBuffer / row_bytes, 1, kMostSliceRows);
    for (int64_t done = 0; done < batch.num_rows(); done += slice_rows) {
      STK_TRY(context_.cancel.Check());
      STK_TRY(TakeSlice(*batch.Slice(done, slice_rows)));
    }
    return Status::OK();
  }

  /// Rows with other columns than those before them begin a new step.
  Status AdoptShape() {
    const Action& action = shape_->action();
    if (steps_.empty() || steps_.back().action != action) {
      STK_TRY(EndStep());
      steps_.push_back({action});
    }
    std::vector<uint32_t>& given = steps_.back().given_columns;
    for (const uint32_t id : shape_->GivenColumns()) given.push_back(id);
    std::sort(given.begin(), given.end());
    given.erase(std::unique(given.begin(), given.end()), given.end());
    return Status::OK();
  }

  Status TakeSlice(const arrow::RecordBatch& batch) {
    STK_ASSIGN(const std::vector<ArrayPtr> columns,
               shape_->Convert(batch, rows_ + 1, context_.pool()));
    STK_ASSIGN(const KeyList keys, EncodeKeys(columns));
    STK_ASSIGN(const std::vector<uint32_t> tablets, router_.Find(keys, rows_ + 1));
    STK_TRY(ChooseDestination(keys, tablets));
    rows_ += batch.num_rows();
    return lead_ ? lead_->Append(columns, keys) : sorter_->Add(columns, keys, tablets);
  }

  /// Leaves either a lead or a sorter for these rows. Rows that end a lead begin a new step.
  Status ChooseDestination(const KeyList& keys, const std::vector<uint32_t>& tablets) {
    if (sorter_ || (lead_ && lead_->Continues(keys, tablets))) return Status::OK();
    const Action& action = shape_->action();
    if (lead_) {
      STK_TRY(EndStep());
      steps_.push_back({action, steps_.back().given_columns});
    } else {
      lead_ =
          SortedLead::Begin(ShelfOf(router_.tablets()[tablets[0]]), action.columns, keys, tablets);
    }
    if (!lead_) {
      sorter_.emplace(context_, *snapshot_, workspace_, action, config_.buffer_bytes, rows_ + 1);
    }
    return Status::OK();
  }

  Shelf ShelfOf(const Tablet& tablet) { return {context_, snapshot_, workspace_, tablet.nodes}; }

  Result<KeyList> EncodeKeys(const std::vector<ArrayPtr>& columns) const {
    const std::vector<uint32_t>& ids = shape_->action().columns;
    std::vector<ArrayPtr> key_columns;
    for (const uint32_t id : definition().primary_key) {
      key_columns.push_back(columns[std::lower_bound(ids.begin(), ids.end(), id) - ids.begin()]);
    }
    KeyList keys = snapshot_->partitioner().key_codec().EncodeRows(key_columns);
    for (size_t i = 0; i < keys.size(); ++i) {
      if (std::ssize(keys[i]) <= kKeyBytesLimit.most) continue;
      return Annotate(kKeyBytesLimit.Check(std::ssize(keys[i])),
                      "row " + std::to_string(rows_ + 1 + static_cast<int64_t>(i)));
    }
    return keys;
  }

  Status EndStep() {
    if (const std::unique_ptr<SortedLead> lead = std::move(lead_)) {
      Tablet& tablet = steps_.back().tablets.emplace_back(router_.tablets()[lead->tablet()]);
      return lead->Finish().Value(&tablet.files);
    }
    if (!sorter_) return Status::OK();
    STK_ASSIGN(const std::vector<uint32_t> touched, sorter_->Finish());
    Step& step = steps_.back();
    for (const uint32_t index : touched) step.tablets.push_back(router_.tablets()[index]);
    STK_TRY(ForEachTablet(context_, touched.size(), [&](size_t i) {
      return ShelfOf(step.tablets[i])
          .Write(*sorter_->Read(touched[i]), step.action.columns)
          .Value(&step.tablets[i].files);
    }));
    sorter_.reset();
    return Status::OK();
  }

  Result<std::string> Finish() {
    STK_TRY(context_.cancel.Check());
    STK_TRY(EndStep());
    tablets::Stage stage{snapshot_->table_id(), lease_->id(), config_.lease.count(),
                         TimeAfter(Now(), config_.lease.count()), rows_};
    if (rows_ == 0) return stage.Encode();
    const std::string contents = EncodeSteps(steps_);
    stage.contents_checksum = Checksum(contents);
    STK_TRY(workspace_.SyncFolders());
    // A copy of an empty table may lack this folder, and whoever made it may not have synced it.
    if (snapshot_->root().rows == 0 && snapshot_->nodes().empty()) {
      STK_TRY(MakeFolder(context_, snapshot_->table(), Layout{snapshot_->table()}.data()));
    }
    STK_TRY(lease_->Fill(contents));
    workspace_.KeepAll();
    steps_.clear();
    return stage.Encode();
  }

  [[nodiscard]] const Definition& definition() const { return snapshot_->definition(); }

  const Context context_;
  const SnapshotPtr snapshot_;
  const WriteConfig config_;
  const std::unique_ptr<Lease> lease_;
  Workspace workspace_;
  Router router_;
  std::optional<InputShape> shape_;
  bool has_new_shape_ = false;
  /// At most one of these has the rows of the last of `steps_`, which lists no files yet.
  std::unique_ptr<SortedLead> lead_;
  std::optional<Sorter> sorter_;
  std::vector<Step> steps_;
  int64_t rows_ = 0;
  Status failure_;
};

}  // namespace

Result<std::unique_ptr<Writer>> MakeWriter(const Context& context, const TableRef& table,
                                           const WriteConfig& config) {
  STK_ASSIGN(SnapshotPtr snapshot, OpenForWriting(context, table));
  STK_ASSIGN(auto lease, Lease::Take(context, table.uri, config.lease));
  return std::make_unique<TabletsWriter>(context, std::move(snapshot), config, std::move(lease));
}

}  // namespace scantoken::tablets
