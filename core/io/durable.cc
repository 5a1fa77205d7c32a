#include "core/io/durable.h"

#include "core/base/checksum.h"
#include "core/base/text.h"

namespace scantoken {
namespace {

Status Tolerate(Code code, const Status& status) {
  return CodeOf(status) == code ? Status::OK() : status;
}

// A file that cannot be removed is only litter.
void Discard(FileSystem& fs, const Uri& uri) { static_cast<void>(fs.Remove(uri)); }

Result<Uri> WriteBeside(FileSystem& fs, const Uri& uri, std::string_view bytes) {
  Uri temporary = uri.Parent().Child(".tmp-" + ToHex(RandomId()));
  STK_TRY(WriteNewFile(fs, temporary, bytes));
  return temporary;
}

Status Unsure(const Status& status, const Uri& uri) {
  if (status.ok()) return status;
  return Error(Code::kOutcomeUnknown, uri.Display(),
               " may or may not have been published: ", status.message());
}

}  // namespace

Result<std::string> ReadFile(FileSystem& fs, const Uri& uri) {
  STK_ASSIGN(const std::shared_ptr<InputFile> file, fs.Open(uri));
  std::string bytes(file->info().size, '\0');
  STK_TRY(file->ReadAt(0, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()}));
  return bytes;
}

Status MakeDirectories(FileSystem& fs, const Uri& uri) {
  const Uri parent = uri.Parent();
  const Result<FileInfo> found = fs.Stat(uri);
  if (found.ok() && !found->is_directory) {
    return Error(Code::kAlreadyExists, uri.Display(), " exists and is not a folder");
  }
  if (!found.ok()) {
    if (CodeOf(found.status()) != Code::kNotFound || parent == uri) return found.status();
    // The parent is durable before it gets a child, so only the deepest folder is ever in doubt.
    const Status above = MakeDirectories(fs, parent);
    STK_TRY(Tolerate(Code::kPermissionDenied, above));
    const Status made = Tolerate(Code::kAlreadyExists, fs.MakeDirectory(uri));
    if (!made.ok()) return above.ok() ? made : above;
  }
  // Whoever made a folder that exists may not have synced it yet. The parent of an allowed root is
  // out of reach.
  return Tolerate(Code::kPermissionDenied, fs.SyncDirectory(parent));
}

Status WriteNewFile(FileSystem& fs, const Uri& uri, std::string_view bytes) {
  STK_ASSIGN(const std::unique_ptr<OutputFile> file, fs.Create(uri));
  Status status = file->Append(bytes);
  if (status.ok()) status = file->Sync();
  if (status.ok()) status = file->Close();
  if (!status.ok()) Discard(fs, uri);
  return status;
}

Status PublishFile(FileSystem& fs, const Uri& uri, std::string_view bytes) {
  STK_ASSIGN(const Uri temporary, WriteBeside(fs, uri, bytes));
  const Status linked = fs.Link(temporary, uri);
  Discard(fs, temporary);
  if (linked.ok()) return Unsure(fs.SyncDirectory(uri.Parent()), uri);
  // Any other failure is a refusal, which changed nothing.
  return CodeOf(linked) == Code::kIo ? Unsure(linked, uri) : linked;
}

Status ReplaceFile(FileSystem& fs, const Uri& uri, std::string_view bytes) {
  STK_ASSIGN(const Uri temporary, WriteBeside(fs, uri, bytes));
  Status renamed = fs.Rename(temporary, uri);
  if (renamed.ok()) return fs.SyncDirectory(uri.Parent());
  Discard(fs, temporary);
  return renamed;
}

Status RemoveTree(FileSystem& fs, const Uri& uri) {
  // Removing first means that a link is never listed.
  const Status removed = fs.Remove(uri);
  if (CodeOf(removed) != Code::kAlreadyExists) return Tolerate(Code::kNotFound, removed);
  const Result<std::vector<FileInfo>> entries = fs.List(uri);
  if (!entries.ok()) return Tolerate(Code::kNotFound, entries.status());
  for (const FileInfo& entry : *entries) STK_TRY(RemoveTree(fs, uri.Child(entry.name)));
  return Tolerate(Code::kNotFound, fs.Remove(uri));
}

}  // namespace scantoken
