#include "core/tablets/store/snapshot.h"

#include <arrow/type_traits.h>

#include <algorithm>
#include <cstring>

#include "core/base/text.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/store/records.h"
#include "core/tablets/store/tree.h"

namespace scantoken::tablets {
namespace {

Result<Root> ChooseRoot(const Context& context, const Uri& table, SnapshotChoice choice) {
  switch (choice.kind) {
    case SnapshotChoice::Kind::kVersion:
      return ReadRoot(context, table, choice.value);
    case SnapshotChoice::Kind::kTime:
      return ReadRootAt(context, table, choice.value);
    default:
      return ReadHead(context, table);
  }
}

/// `root`, unless it or its absence shows that the table with `table_id` is no longer there.
Result<Root> OfSameTable(const Context& context, const Uri& table, std::string_view table_id,
                         Result<Root> root) {
  if (table_id.empty()) return root;
  if (root.ok()) return root->table_id == table_id ? root : TableIsGone(table);
  if (IsNotFound(root.status()) || CodeOf(root.status()) == Code::kExpired) {
    const Result<Root> head = ReadHead(context, table);
    if (head.ok() ? head->table_id != table_id : IsNotFound(head.status())) {
      return TableIsGone(table);
    }
  }
  return root;
}

KeyRange SpanOf(const Range& range) { return range.bounds; }
template <typename Record>
KeyRange SpanOf(const Record& record) {
  return {record.partition.StartKey(), record.partition.EndKey()};
}
bool Fits(const Snapshot& snapshot, const Range& range) { return snapshot.Fits(range.hash); }
template <typename Record>
bool Fits(const Snapshot& snapshot, const Record& record) {
  return snapshot.Fits(record);
}

/// The records that overlap `keys`, from a tree of disjoint spans that are keyed by their starts.
template <typename Record>
Result<std::vector<Record>> ReadSpans(const Context& context, const Snapshot& snapshot,
                                      const Blob& top, const KeyRange& keys,
                                      std::optional<Record> (*decode)(std::string_view)) {
  std::vector<Record> records;
  std::optional<std::string> last_end;
  const auto visit = [&](const TreeEntry& entry, const Blob& leaf) {
    std::optional<Record> record = decode(entry.value);
    if (!record || !Fits(snapshot, *record)) return snapshot.blobs().Malformed(leaf);
    KeyRange span = SpanOf(*record);
    if (span.lower != entry.key || (last_end && (last_end->empty() || span.lower < *last_end))) {
      return snapshot.blobs().Malformed(leaf);
    }
    if (span.Overlaps(keys)) records.push_back(*std::move(record));
    last_end = std::move(span.upper);
    return Status::OK();
  };
  STK_TRY(snapshot.Explain(context, Tree(context, snapshot.blobs(), top).Scan(keys, visit)));
  return records;
}

}  // namespace

std::vector<Replica> LocateReplicas(const Uri& table, std::string_view table_id,
                                    const std::vector<NodeEntry>& all, const NodeList& numbers) {
  if (numbers.empty()) return {{.folder = Layout{table}.data()}};
  std::vector<Replica> replicas;
  for (const uint32_t number : numbers) {
    const Node& node = all[number].node;
    // No two tables, and no two lives of one node, share a folder.
    replicas.push_back(
        {node.host, node.location, node.uri.Child(ToHex(table_id) + "-" + std::to_string(number))});
  }
  return replicas;
}

Snapshot::Snapshot(Uri table, Root root)
    : table_(std::move(table)),
      root_(std::move(root)),
      blobs_(std::make_shared<BlobReader>(table_)) {}

Result<SnapshotPtr> Snapshot::Open(const Context& context, const Uri& table, SnapshotChoice choice,
                                   std::string_view table_id) {
  const bool wants_newest =
      choice.kind == SnapshotChoice::Kind::kCurrent || choice.kind == SnapshotChoice::Kind::kLatest;
  while (true) {
    STK_ASSIGN(Root root,
               OfSameTable(context, table, table_id, ChooseRoot(context, table, choice)));
    Result<SnapshotPtr> snapshot = Of(context, table, std::move(root));
    if (!wants_newest || CodeOf(snapshot.status()) != Code::kExpired) return snapshot;
  }
}

Result<SnapshotPtr> Snapshot::Of(const Context& context, const Uri& table, Root root) {
  const std::shared_ptr<Snapshot> snapshot(new Snapshot(table, std::move(root)));
  STK_TRY(snapshot->LoadDefinition(context));
  return SnapshotPtr(snapshot);
}

Status Snapshot::LoadDefinition(const Context& context) {
  STK_ASSIGN(const std::string bytes, Load(context, root_.definition));
  if (!DecodeDefinition(bytes, &definition_, &nodes_).ok()) {
    return blobs_->Malformed(root_.definition);
  }
  partitioner_ = Partitioner(definition_);
  for (const TableColumn& column : definition_.columns) {
    holds_bytes_[column.id] = arrow::is_base_binary_like(column.type->id());
  }
  return Status::OK();
}

Result<std::string> Snapshot::Load(const Context& context, const Blob& blob) const {
  Result<std::string> bytes = blobs_->Read(context, blob);
  if (!bytes.ok()) return Explain(context, bytes.status());
  return bytes;
}

bool Snapshot::Fits(const HashSchema& hash) const {
  return hash == definition_.hash || (hash.size() == definition_.hash.size() &&
                                      CheckHashSchema(hash, definition_.primary_key.size()).ok());
}

bool Snapshot::Fits(const NodeList& nodes, const std::vector<DataFile>& files) const {
  for (const DataFile& file : files) {
    for (const ColumnSummary& column : file.columns) {
      const auto found = holds_bytes_.find(column.id);
      if (found == holds_bytes_.end()) continue;
      for (const auto* bound : {&column.bounds.min, &column.bounds.max}) {
        if (*bound && std::holds_alternative<std::string>(**bound) != found->second) return false;
      }
    }
  }
  return std::all_of(nodes.begin(), nodes.end(), [&](uint32_t n) { return n < nodes_.size(); });
}

bool Snapshot::Fits(const Tablet& tablet) const {
  return Fits(tablet.partition.hash) && Fits(tablet.nodes, tablet.files);
}

bool Snapshot::Fits(const TabletChange& change) const {
  return Fits(change.partition.hash) && Fits(change.nodes, change.added) &&
         Fits(change.nodes, change.removed);
}

Result<std::vector<Range>> Snapshot::Ranges(const Context& context,
                                            const KeyRange& range_keys) const {
  return ReadSpans(context, *this, root_.ranges, range_keys, DecodeRange);
}

Result<std::vector<Tablet>> Snapshot::Tablets(const Context& context,
                                              const KeyRange& partition_keys) const {
  return ReadSpans(context, *this, root_.tablets, partition_keys, DecodeTablet);
}

Result<std::vector<Tablet>> Snapshot::Tablets(const Context& context,
                                              std::span<const uint32_t> buckets,
                                              const KeyRange& range_keys) const {
  const Partition span{.buckets = {buckets.begin(), buckets.end()}, .range = range_keys};
  return Tablets(context, {span.StartKey(), span.EndKey()});
}

Result<std::vector<TabletChange>> Snapshot::Changes(const Context& context,
                                                    const KeyRange& partition_keys) const {
  return ReadSpans(context, *this, root_.changes, partition_keys, DecodeChange);
}

Result<RowSet> Snapshot::LoadDeletions(const Context& context, const DataFile& file) const {
  STK_ASSIGN(const std::string bytes, Load(context, file.deletions));
  Result<RowSet> rows = RowSet::Parse(bytes, file.rows);
  if (!rows.ok() || rows->count() != file.deleted_rows) return blobs_->Malformed(file.deletions);
  return rows;
}

Result<KeySamples> Snapshot::LoadSamples(const Context& context, const DataFile& file) const {
  STK_ASSIGN(const std::string bytes, Load(context, file.samples));
  std::optional<KeySamples> samples = DecodeSamples(bytes, file.rows);
  if (!samples) return blobs_->Malformed(file.samples);
  return *std::move(samples);
}

Result<std::vector<uint64_t>> Snapshot::LoadBlockSums(const Context& context,
                                                      const DataFile& file) const {
  STK_ASSIGN(const std::string bytes, Load(context, file.block_sums));
  const auto count = static_cast<size_t>((file.size + kBlockBytes - 1) / kBlockBytes);
  if (bytes.size() != count * sizeof(uint64_t)) return blobs_->Malformed(file.block_sums);
  std::vector<uint64_t> sums(count);
  std::memcpy(sums.data(), bytes.data(), bytes.size());
  for (uint64_t& sum : sums) sum = flatbuffers::EndianScalar(sum);
  return sums;
}

std::vector<Replica> Snapshot::Replicas(const NodeList& nodes) const {
  return LocateReplicas(table_, table_id(), nodes_, nodes);
}

Status Snapshot::CheckRetained(const Context& context) const {
  return OfSameTable(context, table_, table_id(), ReadRoot(context, table_, version())).status();
}

Status Snapshot::Explain(const Context& context, const Status& failure) const {
  const Code code = CodeOf(failure);
  if (code != Code::kNotFound && code != Code::kCorrupt && code != Code::kIo &&
      code != Code::kStale) {
    return failure;
  }
  Status retained = CheckRetained(context);
  if (CodeOf(retained) == Code::kExpired || CodeOf(retained) == Code::kStale) return retained;
  if (code != Code::kNotFound) return failure;
  return Error(Code::kCorrupt, "version ", version(), " of ", table_.Display(),
               " names a file that is missing: ", failure.message());
}

}  // namespace scantoken::tablets
