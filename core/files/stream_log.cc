#include "core/files/stream_log.h"

#include <arrow/type.h>

#include <algorithm>
#include <utility>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/files/work_codec.h"
#include "core/io/durable.h"
#include "core/token/schema_codec.h"
#include "schema/files_generated.h"

namespace scantoken::files {
namespace {

constexpr uint32_t kRecordVersion = 1;
constexpr const char* kRecordIdentifier = "STKF";

struct Record {
  std::string body;
  uint64_t checksum = 0;
};

Status Damaged(const Uri& uri, std::string_view why) {
  return Error(Code::kCorrupt, "the stream's state ", Printable(uri.Display()),
               " is damaged: ", why, "; restore it, or start again with a new state directory");
}

/// Gives the record's checksum. `previous` is that of the record before it.
Result<uint64_t> PublishRecord(FileSystem& fs, const Uri& uri, std::string_view body,
                               uint64_t previous) {
  const uint64_t checksum = Checksum(body, previous);
  FlatBuilder builder;
  const auto record =
      fb::files::CreateStreamRecord(builder, kRecordVersion, PutNested(builder, body), checksum);
  STK_TRY(PublishFile(fs, uri, FinishFlat(builder, record, kRecordIdentifier)));
  return checksum;
}

Result<Record> ReadRecord(FileSystem& fs, const Uri& uri, uint64_t previous) {
  STK_ASSIGN(const std::string bytes, ReadFile(fs, uri));
  const auto* record = VerifyFlat<fb::files::StreamRecord>(bytes, kRecordIdentifier);
  if (record == nullptr || Checksum(View(record->body()), previous) != record->checksum()) {
    return Damaged(uri, "its checksum does not match");
  }
  if (record->version() != kRecordVersion) {
    return Error(Code::kNeedsUpgrade, "the stream's state ", Printable(uri.Display()),
                 " has version ", record->version(), ", which this library does not know");
  }
  return Record{std::string(View(record->body())), record->checksum()};
}

std::vector<std::string> RootTexts(const TableOptions& table) {
  std::set<std::string> roots;
  for (const Uri& root : table.roots) roots.insert(root.ToString());
  roots.erase(table.uri().ToString());
  std::vector<std::string> texts = {table.uri().ToString()};
  texts.insert(texts.end(), roots.begin(), roots.end());
  return texts;
}

Result<std::string> EncodeHeader(const TableOptions& table, const StreamSchema& schema) {
  FlatBuilder builder;
  const auto format = PutText(builder, table.kind->name);
  const auto roots = builder.CreateVectorOfStrings(RootTexts(table));
  STK_ASSIGN(const auto columns, EncodeSchema(builder, *schema.table.columns));
  STK_ASSIGN(const auto layout, EncodeColumns(builder, {schema.table.partitioning}));
  return FinishFlat(builder, fb::files::CreateStreamHeader(builder, format, roots, columns, layout,
                                                           schema.open_layout));
}

Result<StreamSchema> DecodeHeader(const TableOptions& table, const Uri& uri,
                                  const std::string& bytes) {
  const auto* header = VerifyFlat<fb::files::StreamHeader>(bytes);
  if (header == nullptr) return Damaged(uri, "it is not a stream's header");
  std::vector<std::string> roots;
  for (uint32_t i = 0; i < SizeOf(header->roots()); ++i) {
    roots.emplace_back(View(header->roots()->Get(i)));
  }
  if (View(header->format()) != table.kind->name || roots != RootTexts(table)) {
    return Error(Code::kInvalidArgument, "the state directory ", Printable(uri.Parent().Display()),
                 " belongs to another table: the ", Printable(View(header->format())), " table ",
                 Printable(Join(roots, ", ")), "; give each table its own");
  }
  auto columns = DecodeSchema(header->columns());
  if (!columns.ok()) return Damaged(uri, columns.status().message());
  auto layout = DecodeColumns(header->layout());
  if (!layout.ok()) return Damaged(uri, layout.status().message());
  return StreamSchema{{*std::move(columns), std::move(layout->partitioning)},
                      header->open_layout()};
}

/// The names of the entries in the log's folder, which are numbers of one length.
Result<std::vector<FileInfo>> ListEntries(FileSystem& fs, const Uri& folder) {
  STK_ASSIGN(std::vector<FileInfo> entries, fs.List(folder));
  std::erase_if(entries, [](const FileInfo& entry) { return !ParseInteger(entry.name); });
  return entries;
}

}  // namespace

StreamLog::StreamLog(Uri table, Uri folder, StreamSchema schema, uint64_t checksum)
    : table_(std::move(table)),
      folder_(std::move(folder)),
      schema_(std::move(schema)),
      checksum_(checksum) {}

Result<StreamLog> StreamLog::Open(const Context& context, const TableOptions& table,
                                  const Uri& directory,
                                  const std::function<Result<StreamSchema>()>& begin) {
  FileSystem& fs = context.fs();
  const Uri header_uri = directory.Child("_stream");
  const Uri folder = directory.Child("_log");
  if (const Status found = fs.Stat(header_uri).status(); !found.ok()) {
    if (CodeOf(found) != Code::kNotFound) return found;
    STK_ASSIGN(const StreamSchema schema, begin());
    STK_ASSIGN(const std::string body, EncodeHeader(table, schema));
    STK_TRY(MakeDirectories(fs, folder));
    const Status published = PublishRecord(fs, header_uri, body, 0).status();
    if (CodeOf(published) != Code::kAlreadyExists) STK_TRY(published);
  }
  STK_ASSIGN(const Record header, ReadRecord(fs, header_uri, 0));
  STK_ASSIGN(StreamSchema schema, DecodeHeader(table, header_uri, header.body));
  STK_TRY(fs.SyncDirectory(directory));

  StreamLog log(table.uri(), folder, std::move(schema), header.checksum);
  const auto entries = ListEntries(fs, folder);
  if (CodeOf(entries.status()) == Code::kNotFound) return Damaged(folder, "it is missing");
  STK_TRY(entries);
  STK_TRY(log.CatchUp(context));
  // Filling a gap would deliver the files of the later entries twice.
  if (!entries->empty() && entries->back().name >= log.NextEntry().name()) {
    return Damaged(log.NextEntry(), "it is missing");
  }
  return log;
}

Status StreamLog::CatchUp(const Context& context) {
  while (true) {
    STK_TRY(context.cancel.Check());
    const Result<Record> record = ReadRecord(context.fs(), NextEntry(), checksum_);
    if (CodeOf(record.status()) == Code::kNotFound) break;
    STK_TRY(record);
    Result<Work> work = DecodeWork(table_, record->body);
    if (!work.ok()) return Damaged(NextEntry(), work.status().message());
    Adopt(std::move(work->files), record->checksum);
  }
  // The writer of an entry may not have synced it yet, and no offset may outlive its entry.
  if (durable_entry_count_ < entry_count_) STK_TRY(context.fs().SyncDirectory(folder_));
  durable_entry_count_ = entry_count_;
  return Status::OK();
}

Status StreamLog::Append(const Context& context, std::vector<FileWork> files) {
  while (true) {
    std::erase_if(files, [&](const FileWork& file) { return Contains(file.file); });
    if (files.empty()) return Status::OK();
    STK_ASSIGN(const std::string body, EncodeWork(table_, {}, files));
    const Result<uint64_t> checksum = PublishRecord(context.fs(), NextEntry(), body, checksum_);
    if (checksum.ok()) {
      Adopt(std::move(files), *checksum);
      durable_entry_count_ = entry_count_;
      return Status::OK();
    }
    // Whether the entry appeared or not, the next poll goes on from what it finds.
    if (CodeOf(checksum.status()) == Code::kOutcomeUnknown) {
      return MakeError(Code::kIo, checksum.status().message());
    }
    if (CodeOf(checksum.status()) != Code::kAlreadyExists) return checksum.status();
    const size_t before = entry_count_;
    STK_TRY(CatchUp(context));
    if (entry_count_ == before) return Damaged(NextEntry(), "it cannot be opened");
  }
}

Uri StreamLog::NextEntry() const {
  constexpr size_t kDigits = 18;
  const std::string number = std::to_string(entry_count_);
  return folder_.Child(std::string(kDigits - number.size(), '0') + number);
}

void StreamLog::Adopt(std::vector<FileWork> files, uint64_t checksum) {
  for (FileWork& file : files) {
    Uri uri = file.file.uri();
    hashes_.push_back(Checksum(uri.ToString(), hashes_.back() ^ file.footer_hash));
    seen_.insert(std::move(uri));
    files_.push_back(std::move(file));
  }
  checksum_ = checksum;
  ++entry_count_;
}

}  // namespace scantoken::files
