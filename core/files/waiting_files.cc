#include "core/files/waiting_files.h"

#include <set>
#include <string>
#include <utility>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/io/durable.h"

namespace scantoken::files {
namespace {

std::chrono::microseconds Now() {
  return std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
}

}  // namespace

bool WaitingFiles::Contains(const DataFile& file) const {
  const auto found = waits_.find(file.uri());
  return found != waits_.end() && found->second.stamp == file.stamp;
}

Status WaitingFiles::Add(const Context& context, const DataFile& file, Status why) {
  // A note is the file's stamp and then the time at which it was first found unreadable.
  const std::string stamp = std::to_string(file.stamp.size) + " " +
                            std::to_string(file.stamp.modified_ns) + " " + file.stamp.etag + " ";
  const Uri uri = NoteFor(file.uri());
  const std::string note = ReadFile(context.fs(), uri).ValueOr("");
  auto since = note.starts_with(stamp) ? ParseInteger(note.substr(stamp.size())) : std::nullopt;
  if (!since || *since < 0) {
    since = Now().count();
    STK_TRY(MakeDirectories(context.fs(), folder_));
    STK_TRY(ReplaceFile(context.fs(), uri, stamp + std::to_string(*since)));
  }
  waits_[file.uri()] = {file.stamp, std::chrono::microseconds(*since), std::move(why)};
  return Status::OK();
}

Status WaitingFiles::KeepOnly(const Context& context, const std::vector<DataFile>& unread) {
  if (waits_.empty()) return Status::OK();
  std::set<Uri> kept;
  for (const DataFile& file : unread) {
    if (Contains(file)) kept.insert(file.uri());
  }
  for (auto wait = waits_.begin(); wait != waits_.end();) {
    if (kept.contains(wait->first)) {
      ++wait;
      continue;
    }
    STK_TRY(RemoveTree(context.fs(), NoteFor(wait->first)));
    wait = waits_.erase(wait);
  }
  return Status::OK();
}

Status WaitingFiles::CheckOverdue() const {
  for (const auto& [uri, wait] : waits_) {
    if (Now() - wait.since < settle_time_) continue;
    return Error(Code::kCorrupt, wait.why.message(), "; ", Printable(uri.Display()),
                 " has not changed for longer than settle_time, so it is not just half-written: "
                 "repair or remove it, and the stream goes on");
  }
  return Status::OK();
}

Uri WaitingFiles::NoteFor(const Uri& file) const {
  return folder_.Child(ToHex(Fingerprint(file.ToString())));
}

}  // namespace scantoken::files
