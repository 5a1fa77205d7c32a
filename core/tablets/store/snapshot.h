#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/source/scan_config.h"
#include "core/tablets/store/root.h"
#include "core/tablets/store/row_set.h"
#include "core/tablets/store/tablet.h"

namespace scantoken::tablets {

class BlobReader;

/// A node that the table has or had. Its number is its place in the list of all of them.
struct NodeEntry {
  Node node;
  /// The first version without it, or 0.
  int64_t removed_in = 0;
};

/// One place that holds a tablet's files. The table's own folder has no host.
struct Replica {
  std::string host;
  std::string location;
  Uri folder;

  [[nodiscard]] Uri Locate(const DataFile& file) const { return folder.Child(file.name); }
};

/// The places of the nodes with these numbers among `all`: at least one, leader first.
std::vector<Replica> LocateReplicas(const Uri& table, std::string_view table_id,
                                    const std::vector<NodeEntry>& all, const NodeList& numbers);

/// One version of a table, loaded as far as it is asked about. Threads may share it. Damage is
/// CORRUPT, and what expiry has removed meanwhile is EXPIRED.
class Snapshot {
 public:
  /// kCurrent and kLatest give the newest. Given a `table_id`, another table or none at that place
  /// is STALE. Other failures are those of ReadRoot, and NEEDS_UPGRADE.
  static Result<std::shared_ptr<const Snapshot>> Open(const Context& context, const Uri& table,
                                                      SnapshotChoice choice = {},
                                                      std::string_view table_id = {});
  static Result<std::shared_ptr<const Snapshot>> Of(const Context& context, const Uri& table,
                                                    Root root);

  [[nodiscard]] const Uri& table() const { return table_; }
  [[nodiscard]] const Root& root() const { return root_; }
  [[nodiscard]] int64_t version() const { return root_.version; }
  [[nodiscard]] const std::string& table_id() const { return root_.table_id; }
  [[nodiscard]] const Definition& definition() const { return definition_; }
  [[nodiscard]] const Partitioner& partitioner() const { return partitioner_; }
  [[nodiscard]] const std::vector<NodeEntry>& nodes() const { return nodes_; }

  /// The ranges that overlap `range_keys`, in order. Splitting a tablet leaves its range whole.
  Result<std::vector<Range>> Ranges(const Context& context, const KeyRange& range_keys = {}) const;
  /// The tablets that overlap `partition_keys`, in partition-key order.
  Result<std::vector<Tablet>> Tablets(const Context& context,
                                      const KeyRange& partition_keys = {}) const;
  /// The tablets with these buckets, under whatever hash schema, that overlap `range_keys`.
  Result<std::vector<Tablet>> Tablets(const Context& context, std::span<const uint32_t> buckets,
                                      const KeyRange& range_keys) const;
  /// What this version's commit did within `partition_keys`, in order. Only tablets whose rows
  /// changed are listed. The files are readable while this version is retained.
  Result<std::vector<TabletChange>> Changes(const Context& context,
                                            const KeyRange& partition_keys = {}) const;

  Result<RowSet> LoadDeletions(const Context& context, const DataFile& file) const;
  Result<KeySamples> LoadSamples(const Context& context, const DataFile& file) const;
  /// One for each kBlockBytes of the file.
  Result<std::vector<uint64_t>> LoadBlockSums(const Context& context, const DataFile& file) const;

  /// At least one, leader first.
  [[nodiscard]] std::vector<Replica> Replicas(const NodeList& nodes) const;

  /// EXPIRED if this version is no longer retained, and STALE if the table was dropped or replaced.
  Status CheckRetained(const Context& context) const;
  /// For a failure to read something that this snapshot names: what CheckRetained finds, if
  /// anything; else the failure itself, with NOT_FOUND turned into CORRUPT.
  Status Explain(const Context& context, const Status& failure) const;

  /// Whether stored records agree with the definition, as all that this class gives do.
  [[nodiscard]] bool Fits(const HashSchema& hash) const;
  [[nodiscard]] bool Fits(const Tablet& tablet) const;
  [[nodiscard]] bool Fits(const TabletChange& change) const;

  [[nodiscard]] BlobReader& blobs() const { return *blobs_; }

 private:
  Snapshot(Uri table, Root root);
  Status LoadDefinition(const Context& context);
  Result<std::string> Load(const Context& context, const Blob& blob) const;
  [[nodiscard]] bool Fits(const NodeList& nodes, const std::vector<DataFile>& files) const;

  Uri table_;
  Root root_;
  std::shared_ptr<BlobReader> blobs_;
  Definition definition_;
  Partitioner partitioner_;
  std::vector<NodeEntry> nodes_;
  /// By column id: whether its Values are bytes rather than numbers.
  std::unordered_map<uint32_t, bool> holds_bytes_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace scantoken::tablets
