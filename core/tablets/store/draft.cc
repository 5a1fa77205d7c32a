#include "core/tablets/store/draft.h"

#include <algorithm>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/io/durable.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/store/records.h"

namespace scantoken::tablets {
namespace {

/// How long after its lease ends a committed stage is still recognized.
constexpr std::chrono::microseconds kStageMemory = std::chrono::days(7);
/// Bounds the metadata that one commit spends on forgetting.
constexpr size_t kMostStagesForgotten = 1024;

std::string OwnerFor(int64_t version) {
  return "v" + std::to_string(version) + "-" + ToHex(RandomId().substr(0, 8));
}

Root NextRoot(Root root) {
  ++root.version;
  root.rows_inserted = root.rows_updated = root.rows_deleted = 0;
  root.change_bytes = root.change_files = 0;
  root.changes = {};
  return root;
}

std::string EncodeReceipt(Receipt receipt) {
  FlatBuilder builder(64);
  return FinishFlat(builder, manifest::CreateReceipt(builder, receipt.version, receipt.epoch));
}

/// `stored` with `edits` applied, where `span_of` gives the keys that a record spans.
template <typename Record, typename SpanOf>
std::vector<Record> Overlay(std::vector<Record> stored,
                            const std::map<std::string, std::optional<Record>>& edits,
                            const KeyRange& keys, SpanOf span_of) {
  if (edits.empty()) return stored;
  std::map<std::string, Record> merged;
  for (Record& record : stored) {
    std::string key = span_of(record).lower;
    if (!edits.contains(key)) merged.emplace(std::move(key), std::move(record));
  }
  auto edit = edits.upper_bound(keys.lower);
  while (edit != edits.begin() && !(--edit)->second) {
  }
  for (; edit != edits.end() && (keys.upper.empty() || edit->first < keys.upper); ++edit) {
    if (edit->second && span_of(*edit->second).Overlaps(keys)) {
      merged.emplace(edit->first, *edit->second);
    }
  }
  stored.clear();
  for (auto& [key, record] : merged) stored.push_back(std::move(record));
  return stored;
}

Status LostRace(const Uri& table) {
  return Error(Code::kConflict, "other commits to ", table.Display(), " came first; try again");
}

}  // namespace

std::string StageKey(int64_t lease_end, std::string_view id) {
  std::string key;
  for (int shift = 56; shift >= 0; shift -= 8) key += static_cast<char>(lease_end >> shift);
  return key.append(id);
}

Result<std::optional<Receipt>> FindReceipt(const Context& context, const Snapshot& snapshot,
                                           const Blob& tree, const std::string& key) {
  const auto value = Tree(context, snapshot.blobs(), tree).Find(key);
  STK_TRY(snapshot.Explain(context, value.status()));
  if (!*value) return std::optional<Receipt>();
  const auto* receipt = VerifyFlat<manifest::Receipt>(**value);
  if (receipt == nullptr) return snapshot.blobs().Malformed(tree);
  return std::optional(Receipt{receipt->version(), receipt->epoch()});
}

Status CheckLeases(const Context& context, const std::vector<Uri>& leases) {
  for (const Uri& lease : leases) {
    STK_ASSIGN(const bool exists, Exists(context, lease));
    if (!exists) {
      return Error(Code::kStale, "staged rows were aborted, or swept after their lease ended (",
                   lease.Display(), " is gone); write them again");
    }
  }
  return Status::OK();
}

Draft::Draft(const Context& context, Uri table)
    : context_(context),
      table_(std::move(table)),
      root_{.table_id = RandomId(), .version = kFirstVersion, .operation = "create"},
      segment_(OwnerFor(root_.version)) {}

Draft::Draft(const Context& context, SnapshotPtr parent)
    : context_(context),
      table_(parent->table()),
      parent_(std::move(parent)),
      root_(NextRoot(parent_->root())),
      segment_(OwnerFor(root_.version)) {}

Result<std::vector<Range>> Draft::Ranges(const KeyRange& range_keys) const {
  STK_ASSIGN(std::vector<Range> stored, parent_->Ranges(context_, range_keys));
  return Overlay(std::move(stored), ranges_, range_keys,
                 [](const Range& range) { return range.bounds; });
}

Result<std::vector<Tablet>> Draft::Tablets(const KeyRange& partition_keys) const {
  STK_ASSIGN(std::vector<Tablet> stored, parent_->Tablets(context_, partition_keys));
  return Overlay(std::move(stored), tablets_, partition_keys, [](const Tablet& tablet) {
    return KeyRange{tablet.partition.StartKey(), tablet.partition.EndKey()};
  });
}

Status Draft::SetDefinition(const Definition& definition, const std::vector<NodeEntry>& nodes) {
  STK_ASSIGN(const std::string bytes, EncodeDefinition(definition, nodes));
  root_.definition = segment_.Add(bytes);
  return Status::OK();
}

void Draft::AddRange(const Range& range) { ranges_[range.bounds.lower] = range; }

void Draft::RemoveRange(const Range& range) { ranges_[range.bounds.lower].reset(); }

void Draft::AddTablet(Tablet tablet) {
  root_.rows += tablet.live_rows();
  ++root_.tablet_count;
  std::string key = tablet.partition.StartKey();
  tablets_[std::move(key)] = std::move(tablet);
}

void Draft::RemoveTablet(const Tablet& tablet) {
  root_.rows -= tablet.live_rows();
  --root_.tablet_count;
  tablets_[tablet.partition.StartKey()].reset();
}

void Draft::AddChange(TabletChange change, int64_t updated) {
  if (change.added.empty() && change.removed.empty()) return;
  const auto count = [&](const std::vector<DataFile>& files, int64_t* rows) {
    for (const DataFile& file : files) {
      *rows += file.live_rows();
      root_.change_bytes += file.LiveBytes();
      ++root_.change_files;
    }
    *rows -= updated;
  };
  count(change.added, &root_.rows_inserted);
  count(change.removed, &root_.rows_deleted);
  root_.rows_updated += updated;
  changes_.push_back(std::move(change));
}

void Draft::RecordEpoch(const std::string& writer_id, int64_t epoch) {
  writers_[writer_id] = EncodeReceipt({root_.version, epoch});
}

void Draft::RecordStage(const std::string& stage_key) {
  stages_[stage_key] = EncodeReceipt({root_.version});
}

std::unordered_set<std::string> Draft::FileNames() const {
  std::unordered_set<std::string> names;
  const auto add = [&](const std::vector<DataFile>& files) {
    for (const DataFile& file : files) names.insert(file.name);
  };
  for (const auto& [key, tablet] : tablets_) {
    if (tablet) add(tablet->files);
  }
  for (const TabletChange& change : changes_) {
    add(change.added);
    add(change.removed);
  }
  return names;
}

Status Draft::ForgetOldStages() {
  if (stages_.empty()) return Status::OK();
  const int64_t horizon = Now() - kStageMemory.count();
  const size_t most = (2 * stages_.size()) + kMostStagesForgotten;
  const Status enough = Status::Cancelled("enough");
  const Status scanned =
      Tree(context_, parent_->blobs(), root_.stages)
          .Scan({"", StageKey(horizon, "")}, [&](const TreeEntry& entry, const Blob&) {
            stages_.emplace(entry.key, std::nullopt);
            root_.stages_forgotten_before = std::max(root_.stages_forgotten_before, horizon);
            return stages_.size() < most ? Status::OK() : enough;
          });
  return scanned.Equals(enough) ? Status::OK() : scanned;
}

void Draft::PlaceBlobs(std::vector<DataFile>* files) {
  for (DataFile& file : *files) {
    for (Blob* blob : {&file.deletions, &file.samples, &file.block_sums}) {
      *blob = segment_.Place(*blob);
    }
  }
}

Status Draft::BuildTrees() {
  STK_TRY(ForgetOldStages());
  TreeEdits ranges;
  for (const auto& [key, range] : ranges_) {
    ranges.emplace(key, range ? std::optional(EncodeRange(*range)) : std::nullopt);
  }
  TreeEdits tablets;
  for (auto& [key, tablet] : tablets_) {
    if (tablet) PlaceBlobs(&tablet->files);
    tablets.emplace(key, tablet ? std::optional(EncodeTablet(*tablet)) : std::nullopt);
  }
  TreeEdits changes;
  for (TabletChange& change : changes_) {
    PlaceBlobs(&change.added);
    PlaceBlobs(&change.removed);
    changes.emplace(change.partition.StartKey(), EncodeChange(change));
  }
  BlobReader no_blobs(table_);
  BlobReader& blobs = parent_ ? parent_->blobs() : no_blobs;
  for (const auto& [top, edits] :
       {std::pair(&root_.ranges, &ranges), std::pair(&root_.tablets, &tablets),
        std::pair(&root_.changes, &changes), std::pair(&root_.writers, &writers_),
        std::pair(&root_.stages, &stages_)}) {
    STK_ASSIGN(*top, Tree(context_, blobs, *top).Edit(std::move(*edits), segment_));
  }
  return Status::OK();
}

// The next version's name is free either because nobody took it or because it has expired. Only
// while the parent is retained is it the former, and the lock keeps it so.
Status Draft::CheckParent() const {
  if (parent_ == nullptr) {
    const Status head = ReadHead(context_, table_).status();
    return IsNotFound(head) ? Status::OK() : head.ok() ? LostRace(table_) : head;
  }
  const Status retained = parent_->CheckRetained(context_);
  return CodeOf(retained) == Code::kExpired ? LostRace(table_) : retained;
}

Status Draft::Link(const std::vector<Uri>& leases, bool is_locked) {
  std::unique_ptr<FileLock> lock;
  if (!is_locked) {
    STK_ASSIGN(lock, LockTable(context_, table_, LockMode::kShared));
  }
  STK_TRY(CheckParent());
  STK_TRY(CheckLeases(context_, leases));
  STK_TRY(context_.cancel.Check());
  root_.time = std::max(Now(), root_.time + 1);
  const Status published =
      PublishFile(context_.fs(), Layout{table_}.root(root_.version), Seal(EncodeRoot(root_)));
  if (CodeOf(published) == Code::kAlreadyExists) return LostRace(table_);
  STK_TRY(published);
  WriteHeadHint(context_, table_, root_.version);
  return Status::OK();
}

Status Draft::Publish(const std::vector<Uri>& leases, bool is_locked) {
  const Status built = BuildTrees();
  STK_TRY(parent_ ? parent_->Explain(context_, built) : built);
  if (segment_.bytes().empty()) return Link(leases, is_locked);

  FileSystem& fs = context_.fs();
  const Uri segment = Layout{table_}.segments().Child(segment_.name());
  Status status = WriteNewFile(fs, segment, segment_.bytes());
  if (status.ok()) status = fs.SyncDirectory(segment.Parent());
  if (status.ok()) status = Link(leases, is_locked);
  if (!status.ok() && CodeOf(status) != Code::kOutcomeUnknown) (void)fs.Remove(segment);
  return status;
}

}  // namespace scantoken::tablets
