#include "core/tablets/store/records.h"

#include <arrow/type.h>

#include <algorithm>

#include "core/tablets/store/layout.h"
#include "core/token/schema_codec.h"

namespace scantoken::tablets {
namespace {

using flatbuffers::Offset;
using flatbuffers::Vector;

__extension__ using UInt128 = unsigned __int128;

// Small enough that no sum over a table's files or versions overflows.
constexpr int64_t kMostFileRows = INT32_MAX;
constexpr int64_t kMostFileBytes = int64_t{1} << 42;
constexpr int64_t kMostVersion = int64_t{1} << 60;

bool IsWithin(int64_t value, int64_t least, int64_t most) {
  return value >= least && value <= most;
}

Offset<Vector<Offset<manifest::HashDimension>>> PutHash(FlatBuilder& builder,
                                                        const HashSchema& hash) {
  std::vector<Offset<manifest::HashDimension>> dimensions;
  for (const HashDimension& dimension : hash) {
    dimensions.push_back(manifest::CreateHashDimension(builder, PutList(builder, dimension.columns),
                                                       dimension.buckets, dimension.seed));
  }
  return PutList(builder, dimensions);
}

HashSchema GetHash(const Vector<Offset<manifest::HashDimension>>* stored) {
  HashSchema hash;
  for (uint32_t i = 0; i < SizeOf(stored); ++i) {
    const manifest::HashDimension* dimension = stored->Get(i);
    hash.push_back({GetList(dimension->columns()), dimension->buckets(), dimension->seed()});
  }
  return hash;
}

Offset<manifest::Range> PutRange(FlatBuilder& builder, const KeyRange& bounds,
                                 const HashSchema& hash) {
  const auto lower = PutBytes(builder, bounds.lower);
  const auto upper = PutBytes(builder, bounds.upper);
  return manifest::CreateRange(builder, lower, upper, PutHash(builder, hash));
}

std::optional<Range> GetRange(const manifest::Range* stored) {
  if (stored == nullptr) return {};
  Range range{{std::string(View(stored->lower())), std::string(View(stored->upper()))},
              GetHash(stored->hash())};
  if (range.bounds.is_empty()) return {};
  return range;
}

Offset<manifest::Partition> PutPartition(FlatBuilder& builder, const Partition& partition) {
  const auto range = PutRange(builder, partition.range, partition.hash);
  return manifest::CreatePartition(builder, range, PutList(builder, partition.buckets));
}

bool GetPartition(const manifest::Partition* stored, Partition* partition) {
  std::optional<Range> range = stored == nullptr ? std::nullopt : GetRange(stored->range());
  if (!range) return false;
  *partition = {std::move(range->hash), GetList(stored->buckets()), std::move(range->bounds)};
  return std::equal(partition->buckets.begin(), partition->buckets.end(), partition->hash.begin(),
                    partition->hash.end(), [](uint32_t bucket, const HashDimension& dimension) {
                      return bucket < dimension.buckets;
                    });
}

Offset<manifest::Bound> PutBound(FlatBuilder& builder, const std::optional<Value>& bound) {
  if (!bound) return {};
  if (const auto* text = std::get_if<std::string>(&*bound)) {
    return manifest::CreateBound(builder, false, PutBytes(builder, *text));
  }
  std::string bytes;
  for (Int128 rest = std::get<Int128>(*bound);; rest >>= 8) {
    bytes += static_cast<char>(rest);
    if (rest >= INT8_MIN && rest <= INT8_MAX) break;
  }
  return manifest::CreateBound(builder, true, PutBytes(builder, bytes));
}

std::optional<Value> GetBound(const manifest::Bound* stored) {
  if (stored == nullptr) return {};
  const std::string_view bytes = View(stored->bytes());
  if (!stored->is_number()) return std::string(bytes);
  if (bytes.empty() || bytes.size() > sizeof(Int128)) return {};
  UInt128 number = static_cast<int8_t>(bytes.back()) < 0 ? ~UInt128{0} : 0;
  for (size_t i = bytes.size(); i-- > 0;) number = (number << 8) | static_cast<uint8_t>(bytes[i]);
  return static_cast<Int128>(number);
}

Offset<manifest::DataFile> PutFile(FlatBuilder& builder, const DataFile& file) {
  std::vector<Offset<manifest::ColumnSummary>> summaries;
  for (const auto& [id, bounds, decoded_bytes] : file.columns) {
    const auto min = PutBound(builder, bounds.min);
    const auto max = PutBound(builder, bounds.max);
    summaries.push_back(manifest::CreateColumnSummary(builder, id, bounds.may_have_nulls,
                                                      bounds.may_have_values, bounds.may_have_nan,
                                                      min, max, decoded_bytes));
  }
  const auto name = PutText(builder, file.name);
  const auto min_key = PutBytes(builder, file.min_key);
  const auto max_key = PutBytes(builder, file.max_key);
  const auto columns = PutList(builder, summaries);
  const auto deletions = PutBlob(builder, file.deletions);
  const auto samples = PutBlob(builder, file.samples);
  const auto block_sums = PutBlob(builder, file.block_sums);
  return manifest::CreateDataFile(builder, name, file.size, file.rows, file.decoded_bytes, min_key,
                                  max_key, file.run, columns, file.last_column_id,
                                  file.deleted_rows, deletions, samples, block_sums);
}

std::optional<DataFile> GetFile(const manifest::DataFile& stored) {
  DataFile file{.name = std::string(View(stored.name())),
                .size = stored.size(),
                .rows = stored.rows(),
                .decoded_bytes = stored.decoded_bytes(),
                .min_key = std::string(View(stored.min_key())),
                .max_key = std::string(View(stored.max_key())),
                .run = stored.run(),
                .last_column_id = stored.last_column_id(),
                .deleted_rows = stored.deleted_rows(),
                .deletions = GetBlob(stored.deletions()),
                .samples = GetBlob(stored.samples()),
                .block_sums = GetBlob(stored.block_sums())};
  file.columns.reserve(SizeOf(stored.columns()));
  for (uint32_t i = 0; i < SizeOf(stored.columns()); ++i) {
    const manifest::ColumnSummary* column = stored.columns()->Get(i);
    if ((i > 0 && column->id() <= file.columns.back().id) ||
        !IsWithin(column->decoded_bytes(), 0, kMostFileBytes)) {
      return {};
    }
    file.columns.push_back({column->id(),
                            {column->has_nulls(), column->has_values(), GetBound(column->min()),
                             GetBound(column->max()), column->has_nan()},
                            column->decoded_bytes()});
  }
  if (!IsPlainName(file.name) || !IsWithin(file.size, 1, kMostFileBytes) ||
      !IsWithin(file.decoded_bytes, 0, kMostFileBytes) || !IsWithin(file.rows, 1, kMostFileRows) ||
      !IsWithin(file.deleted_rows, 0, file.rows - 1) || file.min_key > file.max_key ||
      (file.deleted_rows == 0) != file.deletions.empty()) {
    return {};
  }
  return file;
}

Offset<Vector<Offset<manifest::DataFile>>> PutFiles(FlatBuilder& builder,
                                                    const std::vector<DataFile>& files) {
  std::vector<Offset<manifest::DataFile>> offsets;
  offsets.reserve(files.size());
  for (const DataFile& file : files) offsets.push_back(PutFile(builder, file));
  return PutList(builder, offsets);
}

bool GetFiles(const Vector<Offset<manifest::DataFile>>* stored, std::vector<DataFile>* files) {
  for (uint32_t i = 0; i < SizeOf(stored); ++i) {
    std::optional<DataFile> file = GetFile(*stored->Get(i));
    if (!file) return false;
    files->push_back(*std::move(file));
  }
  return true;
}

}  // namespace

Offset<manifest::Blob> PutBlob(FlatBuilder& builder, const Blob& blob) {
  if (blob.empty()) return {};
  Offset<flatbuffers::String> segment;
  if (!blob.segment.empty()) segment = builder.CreateSharedString(blob.segment);
  return manifest::CreateBlob(builder, segment, blob.offset, blob.size, blob.checksum,
                              PutBytes(builder, blob.bytes));
}

Blob GetBlob(const manifest::Blob* blob) {
  if (blob == nullptr) return {};
  return {std::string(View(blob->segment())), blob->offset(), blob->size(), blob->checksum(),
          std::string(View(blob->bytes()))};
}

std::string EncodeRoot(const Root& root) {
  FlatBuilder builder;
  const auto table_id = PutBytes(builder, root.table_id);
  const auto operation = PutText(builder, root.operation);
  const auto read_features = PutList(builder, root.read_features);
  const auto write_features = PutList(builder, root.write_features);
  const auto definition = PutBlob(builder, root.definition);
  const auto ranges = PutBlob(builder, root.ranges);
  const auto tablets = PutBlob(builder, root.tablets);
  const auto changes = PutBlob(builder, root.changes);
  const auto writers = PutBlob(builder, root.writers);
  const auto stages = PutBlob(builder, root.stages);
  return FinishFlat(
      builder,
      manifest::CreateRoot(builder, table_id, root.version, root.time, operation, read_features,
                           write_features, root.rows, root.tablet_count, root.next_tablet_id,
                           root.rows_inserted, root.rows_updated, root.rows_deleted,
                           root.change_bytes, root.change_files, definition, ranges, tablets,
                           changes, writers, stages, root.stages_forgotten_before),
      manifest::RootIdentifier());
}

std::optional<Root> DecodeRoot(std::string_view bytes) {
  const auto* stored = VerifyFlat<manifest::Root>(bytes, manifest::RootIdentifier());
  if (stored == nullptr || View(stored->table_id()).empty()) return {};
  for (const int64_t number :
       {stored->version(), stored->time(), stored->rows(), stored->tablet_count(),
        stored->rows_inserted(), stored->rows_updated(), stored->rows_deleted(),
        stored->change_bytes(), stored->change_files(), stored->stages_forgotten_before()}) {
    if (!IsWithin(number, 0, kMostVersion)) return {};
  }
  return Root{.table_id = std::string(View(stored->table_id())),
              .version = stored->version(),
              .time = stored->time(),
              .operation = std::string(View(stored->operation())),
              .read_features = GetList(stored->read_features()),
              .write_features = GetList(stored->write_features()),
              .rows = stored->rows(),
              .tablet_count = stored->tablet_count(),
              .next_tablet_id = stored->next_tablet_id(),
              .rows_inserted = stored->rows_inserted(),
              .rows_updated = stored->rows_updated(),
              .rows_deleted = stored->rows_deleted(),
              .change_bytes = stored->change_bytes(),
              .change_files = stored->change_files(),
              .definition = GetBlob(stored->definition()),
              .ranges = GetBlob(stored->ranges()),
              .tablets = GetBlob(stored->tablets()),
              .changes = GetBlob(stored->changes()),
              .writers = GetBlob(stored->writers()),
              .stages = GetBlob(stored->stages()),
              .stages_forgotten_before = stored->stages_forgotten_before()};
}

Result<std::string> EncodeDefinition(const Definition& definition,
                                     const std::vector<NodeEntry>& nodes) {
  FlatBuilder builder;
  STK_ASSIGN(const auto schema, EncodeSchema(builder, *definition.Schema()));
  std::vector<uint32_t> ids;
  for (const TableColumn& column : definition.columns) ids.push_back(column.id);
  std::vector<Offset<manifest::Node>> entries;
  for (const auto& [node, removed_in] : nodes) {
    const auto host = PutText(builder, node.host);
    const auto location = PutText(builder, node.location);
    entries.push_back(manifest::CreateNode(builder, host, location,
                                           PutText(builder, node.uri.ToString()), removed_in));
  }
  const auto column_ids = PutList(builder, ids);
  const auto primary_key = PutList(builder, definition.primary_key);
  const auto range_columns = PutList(builder, definition.range_columns);
  const auto hash = PutHash(builder, definition.hash);
  return FinishFlat(
      builder, manifest::CreateDefinition(builder, schema, column_ids, definition.next_column_id,
                                          primary_key, range_columns, hash,
                                          PutList(builder, entries), definition.replicas));
}

Status DecodeDefinition(std::string_view bytes, Definition* definition,
                        std::vector<NodeEntry>* nodes) {
  const auto* stored = VerifyFlat<manifest::Definition>(bytes);
  if (stored == nullptr || stored->columns() == nullptr) return Status::Invalid("no definition");
  STK_ASSIGN(const SchemaPtr schema, DecodeSchema(stored->columns()));
  if (SizeOf(stored->column_ids()) != schema->fields().size()) {
    return Status::Invalid("columns and ids differ in number");
  }
  *definition = {.next_column_id = stored->next_column_id(),
                 .primary_key = GetList(stored->primary_key()),
                 .range_columns = GetList(stored->range_columns()),
                 .hash = GetHash(stored->hash()),
                 .replicas = stored->replicas()};
  for (uint32_t i = 0; const auto& field : schema->fields()) {
    definition->columns.push_back(
        {stored->column_ids()->Get(i++), field->name(), field->type(), field->nullable()});
  }
  for (uint32_t i = 0; i < SizeOf(stored->nodes()); ++i) {
    const manifest::Node* entry = stored->nodes()->Get(i);
    Node node{std::string(View(entry->host())), std::string(View(entry->location()))};
    STK_ASSIGN(node.uri, Uri::ParseStored(View(entry->uri())));
    if (entry->removed_in() == 0) definition->nodes.push_back(node);
    nodes->push_back({std::move(node), entry->removed_in()});
  }
  return definition->Check();
}

std::string EncodeRange(const Range& range) {
  FlatBuilder builder(256);
  return FinishFlat(builder, PutRange(builder, range.bounds, range.hash));
}

std::optional<Range> DecodeRange(std::string_view bytes) {
  return GetRange(VerifyFlat<manifest::Range>(bytes));
}

Offset<manifest::Tablet> PutTablet(FlatBuilder& builder, const Tablet& tablet) {
  const auto partition = PutPartition(builder, tablet.partition);
  const auto nodes = PutList(builder, tablet.nodes);
  return manifest::CreateTablet(builder, tablet.id, partition, nodes,
                                PutFiles(builder, tablet.files));
}

std::optional<Tablet> GetTablet(const manifest::Tablet* stored) {
  if (stored == nullptr) return {};
  Tablet tablet{.id = stored->id(), .nodes = GetList(stored->nodes())};
  if (!GetPartition(stored->partition(), &tablet.partition) ||
      !GetFiles(stored->files(), &tablet.files)) {
    return {};
  }
  return tablet;
}

std::string EncodeTablet(const Tablet& tablet) {
  FlatBuilder builder;
  return FinishFlat(builder, PutTablet(builder, tablet));
}

std::optional<Tablet> DecodeTablet(std::string_view bytes) {
  return GetTablet(VerifyFlat<manifest::Tablet>(bytes));
}

std::string EncodeChange(const TabletChange& change) {
  FlatBuilder builder;
  const auto partition = PutPartition(builder, change.partition);
  const auto nodes = PutList(builder, change.nodes);
  const auto added = PutFiles(builder, change.added);
  return FinishFlat(builder, manifest::CreateTabletChange(builder, partition, nodes, added,
                                                          PutFiles(builder, change.removed)));
}

std::optional<TabletChange> DecodeChange(std::string_view bytes) {
  const auto* stored = VerifyFlat<manifest::TabletChange>(bytes);
  if (stored == nullptr) return {};
  TabletChange change{.nodes = GetList(stored->nodes())};
  if (!GetPartition(stored->partition(), &change.partition) ||
      !GetFiles(stored->added(), &change.added) || !GetFiles(stored->removed(), &change.removed)) {
    return {};
  }
  return change;
}

std::string EncodeSamples(const KeySamples& samples) {
  FlatBuilder builder;
  std::vector<uint16_t> sizes(samples.keys.size());
  for (size_t i = 0; i < sizes.size(); ++i)
    sizes[i] = static_cast<uint16_t>(samples.keys[i].size());
  const auto keys = PutBytes(builder, samples.keys.bytes);
  return FinishFlat(
      builder, manifest::CreateKeySamples(builder, samples.step, keys, PutList(builder, sizes)));
}

std::optional<KeySamples> DecodeSamples(std::string_view bytes, int64_t rows) {
  const auto* stored = VerifyFlat<manifest::KeySamples>(bytes);
  if (stored == nullptr || stored->sizes() == nullptr || !IsWithin(stored->step(), 1, INT32_MAX) ||
      stored->sizes()->size() != (rows + stored->step() - 1) / stored->step()) {
    return {};
  }
  KeySamples samples{stored->step()};
  KeyList& keys = samples.keys;
  keys.bytes = View(stored->keys());
  for (const uint16_t size : *stored->sizes()) keys.offsets.push_back(keys.offsets.back() + size);
  if (keys.offsets.back() != keys.bytes.size()) return {};
  for (size_t i = 1; i < keys.size(); ++i) {
    if (keys[i - 1] >= keys[i]) return {};
  }
  return samples;
}

}  // namespace scantoken::tablets
