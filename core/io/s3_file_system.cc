#include "core/io/s3_file_system.h"

#include <arrow/filesystem/filesystem.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/value_parsing.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

#include "core/io/s3_connection.h"

namespace scantoken {
namespace {

using ArrowFs = arrow::fs::FileSystem;

// An object this small costs less to fetch whole than to visit twice.
constexpr int64_t kSmallObjectBytes = 128 << 10;

// A listing may be finer than the whole seconds of an object's own header.
int64_t InWholeSeconds(std::chrono::nanoseconds time) {
  return std::chrono::nanoseconds(std::chrono::floor<std::chrono::seconds>(time)).count();
}

FileInfo InfoOf(const arrow::fs::FileInfo& entry) {
  if (entry.IsDirectory()) return {.is_directory = true};
  return {.size = entry.size(), .modified_ns = InWholeSeconds(entry.mtime().time_since_epoch())};
}

// Arrow shows an ETag only for a file that it has just opened, which takes one HEAD request.
Result<FileInfo> Head(S3Connection& connection, const Uri& uri) {
  FileInfo info;
  STK_TRY(connection.Run(uri, [&](ArrowFs& s3) -> Status {
    STK_ASSIGN(const auto object, s3.OpenInputFile(uri.path()));
    STK_ASSIGN(info.size, object->GetSize());
    STK_ASSIGN(const auto headers, object->ReadMetadata());
    info.etag = headers->Get("ETag").ValueOr("");
    std::erase(info.etag, '"');
    const std::string time = headers->Get("Last-Modified").ValueOr("");
    arrow::internal::ParseTimestampISO8601(time.data(), time.size(), arrow::TimeUnit::NANO,
                                           &info.modified_ns);
    return Status::OK();
  }));
  return info;
}

bool Mentions(const Status& status, std::string_view text) {
  return status.message().find(text) != std::string::npos;
}

class S3Object final : public InputFile {
 public:
  S3Object(std::shared_ptr<S3Connection> connection, Uri uri, FileInfo info)
      : connection_(std::move(connection)), uri_(std::move(uri)), info_(std::move(info)) {}

  const Uri& uri() const override { return uri_; }
  const FileInfo& info() const override { return info_; }
  bool is_remote() const override { return true; }
  /// Each read has made its own check.
  Status CheckUnchanged() const override { return Status::OK(); }

  Status ReadAt(int64_t offset, std::span<uint8_t> out) const override {
    STK_TRY(CheckRange({offset, std::ssize(out)}));
    if (out.empty()) return Status::OK();
    if (info_.size > kSmallObjectBytes) return Fetch(offset, out);
    const std::lock_guard lock(mutex_);
    if (whole_.empty()) {
      std::vector<uint8_t> bytes(info_.size);
      STK_TRY(Fetch(0, bytes));
      whole_ = std::move(bytes);
    }
    std::copy_n(whole_.begin() + offset, out.size(), out.begin());
    return Status::OK();
  }

 private:
  // The SDK writes the text of an error into `out`. If that is too small, it loses the error and
  // does not retry.
  Status Fetch(int64_t offset, std::span<uint8_t> out) const {
    for (int64_t retries = 0;; ++retries) {
      Status status = FetchOnce(offset, out);
      if (!Mentions(status, "Failed to flush response") || retries == connection_->most_retries())
        return status;
      std::this_thread::sleep_for(S3Connection::PauseAfter(retries));
    }
  }

  // Arrow cannot send If-Match. But S3 is strongly consistent, so bytes that were fetched between
  // two sightings of one ETag belong to it.
  Status FetchOnce(int64_t offset, std::span<uint8_t> out) const {
    Status fetched = connection_->Run(uri_, [&](ArrowFs& s3) -> Status {
      arrow::fs::FileInfo known(uri_.path(), arrow::fs::FileType::File);
      known.set_size(info_.size);
      STK_ASSIGN(const auto object, s3.OpenInputFile(known));
      return object->ReadAt(offset, std::ssize(out), /*allow_short_read=*/false, out.data())
          .status();
    });
    // A server that could not be reached is not waited for twice.
    if (Mentions(fetched, "NETWORK_CONNECTION")) return fetched;
    const Result<FileInfo> now = Head(*connection_, uri_);
    if (CodeOf(now.status()) == Code::kNotFound) {
      return Error(Code::kStale, uri_.Display(), " is gone; plan again");
    }
    STK_TRY(now);
    return IsSameVersion(*now) ? fetched : Changed();
  }

  [[nodiscard]] bool IsSameVersion(const FileInfo& now) const {
    return now.size == info_.size && now.etag == info_.etag &&
           (!now.etag.empty() || now.modified_ns == info_.modified_ns);
  }

  std::shared_ptr<S3Connection> connection_;
  Uri uri_;
  FileInfo info_;
  mutable std::mutex mutex_;
  mutable std::vector<uint8_t> whole_;
};

class S3Store final : public FileSystem {
 public:
  S3Store(S3Settings settings, AllowedRoots roots)
      : connection_(std::make_shared<S3Connection>(std::move(settings))),
        roots_(std::move(roots)) {}

  Result<FileInfo> Stat(const Uri& uri) override {
    STK_TRY(Admit(uri));
    arrow::fs::FileInfo entry;
    STK_TRY(connection_->Run(
        uri, [&](ArrowFs& s3) { return s3.GetFileInfo(uri.path()).Value(&entry); }));
    if (entry.type() != arrow::fs::FileType::NotFound) return InfoOf(entry);
    return Error(Code::kNotFound, uri.Display(), " does not exist");
  }

  Result<std::vector<FileInfo>> List(const Uri& directory) override {
    return Select(directory, /*recursive=*/false);
  }
  Result<std::vector<FileInfo>> ListTree(const Uri& directory) override {
    return Select(directory, /*recursive=*/true);
  }

  Result<std::shared_ptr<InputFile>> Open(const Uri& uri) override { return OpenListed(uri, {}); }

  Result<std::shared_ptr<InputFile>> OpenListed(const Uri& uri, const FileInfo& info) override {
    STK_TRY(Admit(uri));
    STK_ASSIGN(FileInfo known, info.etag.empty() ? Head(*connection_, uri) : info);
    return std::make_shared<S3Object>(connection_, uri, std::move(known));
  }

  Result<std::unique_ptr<OutputFile>> Create(const Uri& uri) override { return ReadOnly(uri); }
  Status Link(const Uri& /*from*/, const Uri& to) override { return ReadOnly(to); }
  Status Rename(const Uri& /*from*/, const Uri& to) override { return ReadOnly(to); }
  Status Remove(const Uri& uri) override { return ReadOnly(uri); }
  Status MakeDirectory(const Uri& uri) override { return ReadOnly(uri); }
  Status SyncDirectory(const Uri& uri) override { return ReadOnly(uri); }
  Result<std::unique_ptr<FileLock>> Lock(const Uri& uri, bool /*exclusive*/,
                                         const Cancel& /*cancel*/) override {
    return ReadOnly(uri);
  }
  bool IsRemote(const Uri& /*uri*/) const override { return true; }

 private:
  static Status ReadOnly(const Uri& uri) {
    return Error(Code::kUnsupported, "cannot change ", uri.Display(),
                 ": S3 is read-only; use a local folder");
  }

  // A listed key may hold "..", which a server or proxy could take as a step out of a root.
  Status Admit(const Uri& uri) const {
    STK_TRY(roots_.CheckRemote(uri));
    const Status plain = Uri::Parse(uri.ToString()).status();
    return plain.ok() ? plain : Annotate(plain, uri.Display());
  }

  Result<std::vector<FileInfo>> Select(const Uri& directory, bool recursive) {
    STK_TRY(Admit(directory));
    arrow::fs::FileSelector selector;
    selector.base_dir = directory.path();
    selector.recursive = recursive;
    arrow::fs::FileInfoVector found;
    STK_TRY(connection_->Run(directory,
                             [&](ArrowFs& s3) { return s3.GetFileInfo(selector).Value(&found); }));
    const std::string prefix = directory.path() + "/";
    std::vector<FileInfo> entries;
    for (const arrow::fs::FileInfo& entry : found) {
      if ((recursive && entry.IsDirectory()) || !entry.path().starts_with(prefix)) continue;
      entries.push_back(InfoOf(entry));
      entries.back().name = entry.path().substr(prefix.size());
    }
    SortByName(entries);
    return entries;
  }

  std::shared_ptr<S3Connection> connection_;
  AllowedRoots roots_;
};

}  // namespace

std::shared_ptr<FileSystem> MakeS3FileSystem(S3Settings settings, AllowedRoots roots) {
  return std::make_shared<S3Store>(std::move(settings), std::move(roots));
}

}  // namespace scantoken
