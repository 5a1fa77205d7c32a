#include "core/files/work_codec.h"

#include <arrow/type.h>

#include <string_view>
#include <utility>

#include "core/base/text.h"
#include "core/files/table_schema.h"
#include "core/token/schema_codec.h"
#include "schema/files_generated.h"

namespace scantoken::files {
namespace {

static_assert(sizeof(fb::files::Slice) == kEncodedSliceBytes);

constexpr size_t kMostPathBytes = 8192;

Status Bad(std::string_view what) { return Error(Code::kInvalidArgument, what); }

Result<flatbuffers::Offset<fb::Schema>> EncodeFields(FlatBuilder& builder,
                                                     const arrow::FieldVector& fields) {
  if (fields.empty()) return flatbuffers::Offset<fb::Schema>();
  return EncodeSchema(builder, arrow::Schema(fields));
}

Result<arrow::FieldVector> DecodeFields(const fb::Schema* encoded) {
  if (encoded == nullptr) return arrow::FieldVector();
  STK_ASSIGN(const SchemaPtr schema, DecodeSchema(encoded));
  if (!schema->HasDistinctFieldNames()) return Bad("two columns have one name");
  return schema->fields();
}

Result<std::vector<FolderPtr>> DecodeFolders(const Uri& table, const fb::files::Work& work) {
  if (SizeOf(work.folders()) > SizeOf(work.files())) return Bad("it has a folder without files");
  const FolderPtr top = Folder::Make(table, "");
  std::vector<FolderPtr> folders;
  for (uint32_t i = 0; i < SizeOf(work.folders()); ++i) {
    const std::string_view root_text = View(work.folders()->Get(i)->root());
    const std::string_view path = View(work.folders()->Get(i)->path());
    if (path.size() > kMostPathBytes) return Bad("a folder's path is too long");
    FolderPtr base = top;
    if (!root_text.empty()) {
      STK_ASSIGN(Uri root, Uri::ParseStored(root_text));
      base = Folder::Make(std::move(root), "");
    }
    if (!path.empty()) STK_TRY(base->root->SafeChild(path));
    folders.push_back(base->WithPath(std::string(path)));
  }
  return folders;
}

bool IsFileName(std::string_view name) {
  return name != "." && name != ".." &&
         name.find_first_of(std::string_view("/\0", 2)) == std::string_view::npos;
}

/// Takes each file's names and slices from the shared vectors in turn.
class FileDecoder {
 public:
  FileDecoder(const fb::files::Work& work, std::vector<FolderPtr> folders)
      : slices_(work.slices()), folders_(std::move(folders)), names_(View(work.names())) {}

  Result<FileWork> Decode(const fb::files::File& file) {
    if (file.folder() >= folders_.size()) return Bad("a file's folder is missing");
    STK_ASSIGN(std::string name, TakeText(file.name_size()));
    STK_ASSIGN(std::string etag, TakeText(file.etag_size()));
    if (!IsFileName(name) || file.size() < 0) return Bad("a file has a bad name or size");
    STK_ASSIGN(std::vector<Slice> slices, TakeSlices(file.slice_count()));
    FileStamp stamp{file.size(), file.modified_ns(), std::move(etag)};
    return FileWork{{folders_[file.folder()], std::move(name), std::move(stamp)},
                    file.footer_hash(),
                    std::move(slices)};
  }

  [[nodiscard]] bool is_finished() const {
    return names_.empty() && next_slice_ == SizeOf(slices_);
  }

 private:
  Result<std::string> TakeText(size_t size) {
    if (size > names_.size()) return Bad("a file's name is missing");
    std::string text(names_.substr(0, size));
    names_.remove_prefix(size);
    return text;
  }

  Result<std::vector<Slice>> TakeSlices(uint32_t count) {
    if (count > SizeOf(slices_) - next_slice_) return Bad("a file's row ranges are missing");
    std::vector<Slice> slices;
    for (int64_t done = 0; slices.size() < count; done = slices.back().rows.end) {
      const fb::files::Slice& slice = *slices_->Get(next_slice_++);
      if (slice.begin() < done || slice.end() <= slice.begin() || slice.stored_bytes() < 0 ||
          slice.decoded_bytes() < 0) {
        return Bad("a file's row ranges are out of order");
      }
      slices.push_back({{slice.begin(), slice.end()}, slice.stored_bytes(), slice.decoded_bytes()});
    }
    return slices;
  }

  const flatbuffers::Vector<const fb::files::Slice*>* slices_;
  std::vector<FolderPtr> folders_;
  std::string_view names_;
  uint32_t next_slice_ = 0;
};

/// The verifier checks only the alignment of a vector's length.
template <typename T>
bool IsAligned(const flatbuffers::Vector<const T*>* vector) {
  return SizeOf(vector) == 0 || reinterpret_cast<uintptr_t>(vector->Data()) % alignof(T) == 0;
}

Status CheckPartitionTypes(const Partitioning& partitioning, const std::vector<Column>& columns) {
  for (const Column& column : columns) {
    const arrow::Field* partition = partitioning.Find(column.path.front());
    if (partition && (column.path.size() > 1 || !partition->type()->Equals(*column.type))) {
      return Bad("the partition column " + Quote(partition->name()) + " has two types");
    }
  }
  return Status::OK();
}

Result<Work> DecodePartWork(const Part& part) {
  STK_ASSIGN(Work work, DecodeWork(part.table, part.work));
  if (work.files.empty()) return Bad("it names no file");
  for (const FileWork& file : work.files) {
    if (file.slices.empty()) return Bad("it names a file without rows");
  }
  STK_TRY(CheckPartitionTypes(work.columns.partitioning, ColumnsOf(*part.spec.projection)));
  STK_TRY(CheckPartitionTypes(work.columns.partitioning, part.spec.filter.Columns()));
  return work;
}

}  // namespace

Result<flatbuffers::Offset<fb::files::Columns>> EncodeColumns(FlatBuilder& builder,
                                                              const WorkColumns& columns) {
  const Partitioning& partitioning = columns.partitioning;
  if (partitioning.columns.empty() && columns.others.empty() && !columns.complete) {
    return flatbuffers::Offset<fb::files::Columns>();
  }
  std::vector<uint32_t> numeric;
  for (uint32_t i = 0; i < partitioning.columns.size(); ++i) {
    if (partitioning.numeric.contains(partitioning.columns[i]->name())) numeric.push_back(i);
  }
  STK_ASSIGN(const auto partitions, EncodeFields(builder, partitioning.columns));
  STK_ASSIGN(const auto others, EncodeFields(builder, columns.others));
  return fb::files::CreateColumnsDirect(builder, partitions, numeric.empty() ? nullptr : &numeric,
                                        others, columns.complete);
}

Result<WorkColumns> DecodeColumns(const fb::files::Columns* columns) {
  WorkColumns decoded;
  if (columns == nullptr) return decoded;
  Partitioning& partitioning = decoded.partitioning;
  STK_ASSIGN(partitioning.columns, DecodeFields(columns->partitions()));
  STK_ASSIGN(decoded.others, DecodeFields(columns->others()));
  decoded.complete = columns->complete();
  for (const auto& column : partitioning.columns) {
    if (!IsOrdered(*column->type())) return Bad("a partition column has a nested type");
  }
  for (uint32_t i = 0; i < SizeOf(columns->numeric_partitions()); ++i) {
    const uint32_t index = columns->numeric_partitions()->Get(i);
    if (index >= partitioning.columns.size()) return Bad("a partition column is missing");
    partitioning.numeric.insert(partitioning.columns[index]->name());
  }
  return decoded;
}

Result<std::string> EncodeWork(const Uri& table, const WorkColumns& columns,
                               const std::vector<FileWork>& files) {
  FlatBuilder builder;
  std::vector<flatbuffers::Offset<fb::files::Folder>> folders;
  std::vector<fb::files::File> entries;
  std::vector<fb::files::Slice> slices;
  std::string names;
  const Folder* folder = nullptr;
  for (const auto& [file, footer_hash, file_slices] : files) {
    if (std::exchange(folder, file.folder.get()) != file.folder.get()) {
      const auto root = PutText(builder, *folder->root == table ? "" : folder->root->ToString());
      folders.push_back(fb::files::CreateFolder(builder, root, PutText(builder, folder->path)));
    }
    entries.emplace_back(file.stamp.size, file.stamp.modified_ns, footer_hash, folders.size() - 1,
                         file_slices.size(), file.name.size(), file.stamp.etag.size());
    names.append(file.name).append(file.stamp.etag);
    for (const Slice& slice : file_slices) {
      slices.emplace_back(slice.rows.begin, slice.rows.end, slice.stored_bytes,
                          slice.decoded_bytes);
    }
  }
  STK_ASSIGN(const auto flat_columns, EncodeColumns(builder, columns));
  const auto flat_folders = builder.CreateVector(folders);
  const auto flat_files = builder.CreateVectorOfStructs(entries);
  const auto flat_slices = builder.CreateVectorOfStructs(slices);
  const auto flat_names = PutBytes(builder, names);
  return FinishFlat(builder, fb::files::CreateWork(builder, flat_columns, flat_folders, flat_files,
                                                   flat_slices, flat_names));
}

Result<Work> DecodeWork(const Uri& table, const std::string& bytes) {
  const auto* flat = VerifyFlat<fb::files::Work>(bytes);
  if (flat == nullptr || !IsAligned(flat->files()) || !IsAligned(flat->slices())) {
    return Bad("it is not a list of files");
  }
  Work work;
  STK_ASSIGN(work.columns, DecodeColumns(flat->columns()));
  STK_ASSIGN(std::vector<FolderPtr> folders, DecodeFolders(table, *flat));
  for (const FolderPtr& folder : folders) STK_TRY(work.columns.partitioning.ValuesOf(*folder));
  FileDecoder decoder(*flat, std::move(folders));
  work.files.reserve(SizeOf(flat->files()));
  for (uint32_t i = 0; i < SizeOf(flat->files()); ++i) {
    STK_ASSIGN(work.files.emplace_back(), decoder.Decode(*flat->files()->Get(i)));
  }
  if (!decoder.is_finished()) return Bad("it has names or row ranges of no file");
  if (Totals::Of(work.files).rows == INT64_MAX) return Bad("it has too many rows");
  return work;
}

Result<Work> WorkOf(const Part& part) {
  Result<Work> work = DecodePartWork(part);
  if (work.ok()) return work;
  return Error(Code::kInvalidToken, "the token's work is damaged: ", work.status().message());
}

int64_t MostEncodedBytes(const Uri& table, const Folder& folder) {
  constexpr size_t kTableAndStringOverhead = 48;
  const size_t root_bytes = *folder.root == table ? 0 : folder.root->ToString().size();
  return static_cast<int64_t>(kTableAndStringOverhead + root_bytes + folder.path.size());
}

int64_t MostEncodedBytes(const DataFile& file) {
  return static_cast<int64_t>(sizeof(fb::files::File) + file.name.size() + file.stamp.etag.size());
}

}  // namespace scantoken::files
