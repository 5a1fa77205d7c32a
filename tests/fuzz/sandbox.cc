#include "tests/fuzz/sandbox.h"

#include <filesystem>

#include "core/io/local_file_system.h"
#include "tests/fuzz/fixed_world.h"
#include "tests/support/query.h"

namespace scantoken::test {

class Sandbox::Disk final : public FileSystem {
 public:
  explicit Disk(const std::string& folder)
      : root_(Ok(Uri::Parse(folder))), local_(MakeLocalFileSystem(AllowedRoots({root_}))) {}

  Result<FileInfo> Stat(const Uri& uri) override { return Send(&FileSystem::Stat, uri); }
  Result<std::vector<FileInfo>> List(const Uri& uri) override {
    return Send(&FileSystem::List, uri);
  }
  Result<std::shared_ptr<InputFile>> Open(const Uri& uri) override {
    auto file = Send(&FileSystem::Open, uri);
    if (file.ok()) opened.insert(uri.path());
    return file;
  }
  Result<std::unique_ptr<OutputFile>> Create(const Uri& uri) override {
    return Send(&FileSystem::Create, Changing(uri));
  }
  Status Link(const Uri& from, const Uri& to) override {
    STK_ASSIGN(const Uri place, Inside(Changing(to)));
    return Send(&FileSystem::Link, from, place);
  }
  Status Rename(const Uri& from, const Uri& to) override {
    STK_ASSIGN(const Uri place, Inside(Changing(to)));
    return Send(&FileSystem::Rename, Changing(from), place);
  }
  Status Remove(const Uri& uri) override { return Send(&FileSystem::Remove, Changing(uri)); }
  Status MakeDirectory(const Uri& uri) override {
    STK_TRY(Send(&FileSystem::MakeDirectory, uri));
    Changing(uri);
    return Status::OK();
  }
  Status SyncDirectory(const Uri& uri) override { return Send(&FileSystem::SyncDirectory, uri); }
  Result<std::unique_ptr<FileLock>> Lock(const Uri& uri, bool exclusive,
                                         const Cancel& cancel) override {
    return Send(&FileSystem::Lock, uri, exclusive, cancel);
  }

  std::set<std::string> opened;
  std::set<std::string> changed;

 private:
  Result<Uri> Inside(const Uri& uri) const {
    if (!uri.is_local()) return Error(Code::kPermissionDenied, "the sandbox has no S3");
    return uri.path().size() > 1 ? root_.SafeChild(uri.path().substr(1)) : root_;
  }

  Uri Changing(const Uri& uri) {
    if (Inside(uri).ValueOr(root_) != root_) changed.insert(uri.path());
    return uri;
  }

  template <typename Outcome, typename... Parameters, typename... Arguments>
  Outcome Send(Outcome (FileSystem::*operation)(const Uri&, Parameters...), const Uri& uri,
               const Arguments&... arguments) {
    STK_ASSIGN(const Uri place, Inside(uri));
    return (*local_.*operation)(place, arguments...);
  }

  Uri root_;
  std::shared_ptr<FileSystem> local_;
};

Sandbox::Sandbox() : disk_(std::make_shared<Disk>(folder_.path())) {
  Environment environment =
      *NewContext({{"threads", "1"}, {"memory_limit", "256MiB"}, {"host", "w2"}}).environment;
  environment.fs = disk_;
  context_.environment = std::make_shared<const Environment>(std::move(environment));
}

std::string Sandbox::RealPath(const std::string& path) const { return folder_ / path.substr(1); }

void Sandbox::Replace(const std::string& path, std::string_view bytes) {
  disk_->changed.insert(path);
  WriteBytes(RealPath(path), bytes);
}

const std::set<std::string>& Sandbox::opened() const { return disk_->opened; }

void Sandbox::Keep() {
  std::filesystem::copy(folder_.path(), kept_.path(), std::filesystem::copy_options::recursive);
  disk_->changed.clear();
  Restore();
}

void Sandbox::Restore() {
  for (const std::string& path : disk_->changed) {
    std::error_code never_made;
    std::filesystem::remove_all(folder_.path() + path, never_made);
    if (!std::filesystem::exists(kept_.path() + path, never_made)) continue;
    std::filesystem::copy(kept_.path() + path, RealPath(path),
                          std::filesystem::copy_options::recursive);
  }
  disk_->changed.clear();
  disk_->opened.clear();
  SeedIds(1);
}

}  // namespace scantoken::test
