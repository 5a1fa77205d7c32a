#include "core/files/footers.h"

#include <arrow/type.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <unordered_set>
#include <utility>

namespace scantoken::files {
namespace {

Status Stale(const DataFile& file, std::string_view what) {
  return Error(Code::kStale, "the file ", file.Display(), " ", what,
               "; open the table and plan again");
}

/// If the file must still have its stamp, an object store can check that as it reads.
Result<std::shared_ptr<InputFile>> OpenInput(const Context& context, const DataFile& file,
                                             bool must_match) {
  STK_TRY(context.cancel.Check());
  const FileStamp& stamp = file.stamp;
  auto input = must_match && !stamp.etag.empty()
                   ? context.fs().OpenListed(file.uri(), {.size = stamp.size, .etag = stamp.etag})
                   : context.fs().Open(file.uri());
  const bool was_there = stamp.size >= 0;  // Not so for a dangling link.
  if (was_there && CodeOf(input.status()) == Code::kNotFound) return Stale(file, "is gone");
  return input;
}

}  // namespace

Result<bool> LookLike(const Context& context, const FileKind& kind,
                      const std::vector<DataFile>& files) {
  std::vector<uint8_t> head(kind.magic.size());
  for (const DataFile& file : std::span(files).first(std::min(files.size(), kFilesToSniff))) {
    const auto input = context.fs().Open(file.uri());
    if (CodeOf(input.status()) == Code::kNotFound) continue;
    STK_TRY(input);
    if (std::cmp_less((*input)->info().size, head.size())) continue;
    STK_TRY((*input)->ReadAt(0, head));
    if (std::string(head.begin(), head.end()) == kind.magic) return true;
  }
  return false;
}

Result<FileFooter> ReadFooter(const Context& context, const FileKind& kind, const DataFile& file) {
  STK_ASSIGN(const auto input, OpenInput(context, file, /*must_match=*/true));
  Counters unreported;
  auto columnar = kind.open(context, input, &unreported);
  if (CodeOf(columnar.status()) == Code::kCorrupt) STK_TRY(input->CheckUnchanged());
  STK_TRY(columnar);
  return FileFooter{{file.folder, file.name, FileStamp::Of(input->info())}, *std::move(columnar)};
}

Result<OpenFile> ReopenFile(const Context& context, const FileKind& kind, const DataFile& file,
                            uint64_t footer_hash, TimeCheck time_check, Counters* counters) {
  const bool must_match =
      time_check == TimeCheck::kUnlessRemapped && !context.fs().IsRemapped(file.uri());
  STK_ASSIGN(auto input, OpenInput(context, file, must_match));
  FileStamp stamp = FileStamp::Of(input->info());
  if (stamp.size != file.stamp.size) return Stale(file, "has changed in size");
  if (must_match && stamp != file.stamp) {
    return Stale(file, "has changed: its modification time or ETag differs");
  }
  auto columnar = kind.open(context, input, counters);
  // The footer parsed before, so one that does not is another footer.
  if (CodeOf(columnar.status()) != Code::kCorrupt) STK_TRY(columnar);
  if (!columnar.ok() || (*columnar)->footer_hash() != footer_hash) {
    return Stale(file, "has changed: its footer differs");
  }
  return OpenFile{{{file.folder, file.name, std::move(stamp)}, *std::move(columnar)},
                  std::move(input)};
}

Result<FileFooter> RereadFooter(const Context& context, const FileKind& kind, const DataFile& file,
                                uint64_t footer_hash, TimeCheck time_check) {
  Counters unreported;
  STK_ASSIGN(OpenFile open, ReopenFile(context, kind, file, footer_hash, time_check, &unreported));
  return std::move(open.footer);
}

std::vector<const FileFooter*> WithDistinctSchemas(const std::vector<FileFooter>& footers) {
  std::vector<const FileFooter*> distinct;
  std::unordered_set<std::string_view> seen;
  for (const FileFooter& footer : footers) {
    const std::string& fingerprint = footer.columnar->schema()->fingerprint();
    if (fingerprint.empty() || seen.insert(fingerprint).second) distinct.push_back(&footer);
  }
  return distinct;
}

}  // namespace scantoken::files
