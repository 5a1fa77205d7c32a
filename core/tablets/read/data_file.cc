#include "core/tablets/read/data_file.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <utility>

#include "core/tablets/read/replicas.h"

namespace scantoken::tablets {
namespace {

/// Deleted rows are stepped over in stretches of this many.
constexpr int64_t kSkipRows = 1024;
/// With fewer live rows than one in this many, they are cheaper to list than the deleted ones.
constexpr int64_t kSparseLiveRatio = 16;

/// The rows among which the first key that is not below `key` may be, or at whose end it is.
RowRange Bracket(const KeySamples& samples, int64_t rows, std::string_view key) {
  const size_t index = samples.keys.LowerBound(key);
  const int64_t end = std::min(static_cast<int64_t>(index) * samples.step, rows);
  if (index == 0 || (index < samples.keys.size() && samples.keys[index] == key)) return {end, end};
  return {std::min(static_cast<int64_t>(index - 1) * samples.step + 1, end), end};
}

FileRequest ToFileRequest(const ReadRequest& request) {
  FileRequest result;
  result.spec = request.spec;
  for (const auto& [name, id] : request.ids) result.stored_names.emplace(name, StoredName(id));
  return result;
}

void AddRows(RowRange range, std::vector<RowRange>* ranges) {
  if (!ranges->empty() && ranges->back().end == range.begin) {
    ranges->back().end = range.end;
  } else {
    ranges->push_back(range);
  }
}

/// Adds the rows of `range`, less what is cheap to leave out of `deleted`.
void AddMostlyLiveRows(RowRange range, const RowSet& deleted, std::vector<RowRange>* ranges) {
  const int64_t count = deleted.CountIn(range);
  if (count < kSkipRows && count < range.size()) return AddRows(range, ranges);
  if ((range.size() - count) * kSparseLiveRatio < range.size()) {
    for (const RowRange gap : deleted.Gaps(range)) AddRows(gap, ranges);
    return;
  }
  for (int64_t begin = range.begin; begin < range.end; begin += kSkipRows) {
    const RowRange stretch{begin, std::min(begin + kSkipRows, range.end)};
    if (deleted.CountIn(stretch) < stretch.size()) AddRows(stretch, ranges);
  }
}

/// Removing a node copies its files to others, which an older snapshot does not list.
std::vector<Uri> MovedCopies(const Context& context, const FileRead& read) {
  if (read.nodes.empty()) return {};
  const Result<SnapshotPtr> head =
      Snapshot::Open(context, read.snapshot->table(), {}, read.snapshot->table_id());
  if (!head.ok()) return {};
  const std::vector<NodeEntry>& nodes = (*head)->nodes();
  NodeList in_use;
  bool moved = false;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].removed_in == 0) {
      in_use.push_back(node);
    } else if (std::find(read.nodes.begin(), read.nodes.end(), node) != read.nodes.end()) {
      moved = true;
    }
  }
  std::vector<Uri> copies;
  if (!moved) return copies;
  for (const Replica& replica : (*head)->Replicas(in_use))
    copies.push_back(replica.Locate(read.file));
  return copies;
}

class DataFileReader final : public FileReader {
 public:
  DataFileReader(Context context, FileRead read)
      : context_(std::move(context)), read_(std::move(read)) {
    if (read_.counters == nullptr) read_.counters = &own_counters_;
  }

  Status Open() { return Explained(OpenRows()); }

  Result<FileBatch> Next(int64_t wanted) override {
    Result<FileBatch> batch = reader_ == nullptr ? FileBatch{} : reader_->Next(wanted);
    STK_TRY(Explained(batch.status()));
    if (read_.progress != nullptr) {
      const double done = batch->rows == nullptr ? 1
                                                 : static_cast<double>(position() - span_.begin) /
                                                       static_cast<double>(span_.size());
      *read_.progress += (done - std::exchange(done_, done)) * read_.weight;
    }
    return batch;
  }

  [[nodiscard]] int64_t position() const override {
    return reader_ == nullptr ? read_.file.rows : reader_->position();
  }

 private:
  Status Explained(const Status& status) const {
    if (status.ok() || CodeOf(status) == Code::kCancelled) return status;
    return read_.snapshot->Explain(context_, status);
  }

  Status OpenRows() {
    STK_TRY(FindSpan());
    STK_ASSIGN(RowSet deleted, read_.snapshot->LoadDeletions(context_, read_.file));
    std::vector<RowRange> rows;
    for (const RowRange asked : read_.rows.value_or(std::vector{span_})) {
      const RowRange range{std::max(asked.begin, span_.begin), std::min(asked.end, span_.end)};
      if (range.size() > 0) AddMostlyLiveRows(range, deleted, &rows);
    }
    if (rows.empty()) return Status::OK();
    span_ = {rows.front().begin, rows.back().end};
    FileRequest request = ToFileRequest(read_.request);
    request.rows = std::move(rows);
    if (!deleted.empty()) {
      request.deleted_rows = [deleted](RowRange range, std::vector<int64_t>* list) {
        deleted.AppendIn(range, list);
      };
    }
    STK_ASSIGN(reader_, Read(std::move(request)));
    return Status::OK();
  }

  Result<std::unique_ptr<FileReader>> Read(FileRequest request) {
    if (footer_ == nullptr) STK_TRY(ReadFooter());
    return footer_->Read(context_, input_, std::move(request), read_.counters);
  }

  Status ReadFooter() {
    const Snapshot& snapshot = *read_.snapshot;
    STK_ASSIGN(std::vector<uint64_t> sums, snapshot.LoadBlockSums(context_, read_.file));
    const std::vector<Replica> replicas =
        OrderReplicas(snapshot.Replicas(read_.nodes), *context_.environment,
                      read_.request.spec.settings.replica_selection);
    input_ = OpenReplicated(context_, replicas, read_.file, std::move(sums), read_.counters,
                            [this] { return MovedCopies(context_, read_); });
    ++read_.counters->files_opened;
    STK_ASSIGN(footer_, ParquetKind().open(context_, input_, read_.counters));
    if (footer_->row_count() != read_.file.rows) {
      return Error(Code::kCorrupt, input_->uri().Display(), " has ", footer_->row_count(),
                   " rows, but the table records ", read_.file.rows);
    }
    return Status::OK();
  }

  /// Turns the bounds on keys into bounds on rows, so that no other key need be decoded.
  Status FindSpan() {
    const DataFile& file = read_.file;
    const KeyRange& keys = read_.request.keys;
    const KeyRange wanted = keys.Intersect(read_.request.filter_keys);
    const KeyRange held = KeyRange::Closed(file.min_key, file.max_key);
    span_ = {0, wanted.Overlaps(held) ? file.rows : 0};
    if (span_.size() == 0 || wanted.Covers(held)) return Status::OK();
    STK_ASSIGN(const KeySamples samples, read_.snapshot->LoadSamples(context_, file));
    span_ = RowsAround(samples, file.rows, wanted);
    if (keys.lower > file.min_key) {
      STK_ASSIGN(span_.begin, Seek(samples, keys.lower));
    }
    if (!keys.Contains(file.max_key)) {
      STK_ASSIGN(span_.end, Seek(samples, keys.upper));
    }
    return Status::OK();
  }

  /// The first row of the span whose key is not below `key`, or the span's end.
  Result<int64_t> Seek(const KeySamples& samples, std::string_view key) {
    RowRange range = Bracket(samples, read_.file.rows, key);
    range = {std::clamp(range.begin, span_.begin, span_.end),
             std::clamp(range.end, span_.begin, span_.end)};
    if (range.size() == 0) return range.end;
    const Definition& definition = read_.snapshot->definition();
    FileRequest request = ToFileRequest(ReadRequest::Of(definition, definition.primary_key));
    request.rows = {range};
    STK_ASSIGN(const std::unique_ptr<FileReader> reader, Read(std::move(request)));
    while (true) {
      STK_ASSIGN(const FileBatch batch, reader->Next(range.size()));
      if (batch.rows == nullptr) return range.end;
      const KeyList keys =
          read_.snapshot->partitioner().key_codec().EncodeRows(batch.rows->columns());
      const size_t index = keys.LowerBound(key);
      if (index < keys.size()) return batch.RowNumber(static_cast<int64_t>(index));
    }
  }

  Context context_;
  FileRead read_;
  Counters own_counters_;
  std::shared_ptr<InputFile> input_;
  std::shared_ptr<const ColumnarFile> footer_;
  /// Null if there is nothing to read.
  std::unique_ptr<FileReader> reader_;
  RowRange span_;
  double done_ = 0;
};

class KeyedFile final : public KeyedSource {
 public:
  KeyedFile(std::unique_ptr<FileReader> reader, KeyCodec codec, std::vector<int> key_places,
            SchemaPtr projection)
      : reader_(std::move(reader)),
        codec_(std::move(codec)),
        key_places_(std::move(key_places)),
        projection_(std::move(projection)) {}

  Result<KeyedBatch> Next(int64_t wanted) override {
    KeyedBatch batch;
    STK_ASSIGN(static_cast<FileBatch&>(batch), reader_->Next(wanted));
    if (batch.rows == nullptr) return batch;
    std::vector<ArrayPtr> columns = batch.rows->columns();
    std::vector<ArrayPtr> key_columns;
    for (const int place : key_places_) key_columns.push_back(columns[place]);
    batch.keys = codec_.EncodeRows(key_columns);
    columns.resize(projection_->num_fields());
    batch.rows = arrow::RecordBatch::Make(projection_, batch.rows->num_rows(), std::move(columns));
    return batch;
  }

 private:
  std::unique_ptr<FileReader> reader_;
  KeyCodec codec_;
  std::vector<int> key_places_;
  SchemaPtr projection_;
};

}  // namespace

Result<std::unique_ptr<FileReader>> OpenDataFile(const Context& context, FileRead read) {
  auto reader = std::make_unique<DataFileReader>(context, std::move(read));
  STK_TRY(reader->Open());
  return reader;
}

Result<std::unique_ptr<KeyedSource>> OpenKeyedFile(const Context& context, FileRead read) {
  KeyCodec codec = read.snapshot->partitioner().key_codec();
  SchemaPtr projection = read.request.spec.projection;
  std::vector<int> key_places = read.request.ProjectKey(read.snapshot->definition());
  read.request.spec.settings.strings = StringLayout::kPlain;
  STK_ASSIGN(std::unique_ptr<FileReader> reader, OpenDataFile(context, std::move(read)));
  return std::make_unique<KeyedFile>(std::move(reader), std::move(codec), std::move(key_places),
                                     std::move(projection));
}

MergeInput MergeInputOf(const Context& context, FileRead read) {
  std::string least_key = read.file.min_key;
  return {std::move(least_key),
          [context, read = std::move(read)] { return OpenKeyedFile(context, read); }};
}

RowRange RowsAround(const KeySamples& samples, int64_t rows, const KeyRange& keys) {
  if (keys.is_empty()) return {};
  return {Bracket(samples, rows, keys.lower).begin,
          keys.upper.empty() ? rows : Bracket(samples, rows, keys.upper).end};
}

}  // namespace scantoken::tablets
