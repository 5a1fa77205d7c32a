#include "core/io/storage.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/io/local_file_system.h"
#include "core/io/s3_file_system.h"

namespace scantoken {
namespace {

struct Remap {
  Uri from;
  Uri to;
};

// Partition folders have '=' in their names, so one that an absolute place follows is preferred.
Result<Remap> ParseRemap(std::string_view text) {
  size_t equals = std::string_view::npos;
  for (const char* separator : {"=/", "=file:/", "=s3://", "=s3a://"}) {
    equals = std::min(equals, text.find(separator));
  }
  if (equals == std::string_view::npos) equals = text.rfind('=');
  if (equals == std::string_view::npos) return Error(Code::kInvalidArgument, "write it as FROM=TO");
  Remap remap;
  STK_ASSIGN(remap.from, Uri::Parse(text.substr(0, equals)));
  STK_ASSIGN(remap.to, Uri::Parse(text.substr(equals + 1)));
  return remap;
}

// OptionReader::Refuse is not used, since a refused URI may hold a secret.
template <typename T>
Result<std::vector<T>> ParseEach(OptionReader& options, const std::string& key,
                                 Result<T> (*parse)(std::string_view)) {
  std::vector<T> values;
  for (const std::string& text : options.List(key)) {
    Result<T> value = parse(text);
    if (!value.ok()) {
      return Error(Code::kInvalidArgument, "the client option '", key,
                   "' is not valid: ", value.status().message());
    }
    values.push_back(std::move(*value));
  }
  return values;
}

class Storage final : public FileSystem {
 public:
  Storage(std::vector<Remap> remaps, const AllowedRoots& roots, S3Settings s3)
      : remaps_(std::move(remaps)),
        local_(MakeLocalFileSystem(roots)),
        s3_(MakeS3FileSystem(std::move(s3), roots)) {}

  Result<FileInfo> Stat(const Uri& uri) override { return Send(&FileSystem::Stat, uri); }
  Result<std::vector<FileInfo>> List(const Uri& directory) override {
    return Send(&FileSystem::List, directory);
  }
  Result<std::vector<FileInfo>> ListTree(const Uri& directory) override {
    return Send(&FileSystem::ListTree, directory);
  }
  Result<std::shared_ptr<InputFile>> Open(const Uri& uri) override {
    return Send(&FileSystem::Open, uri);
  }
  Result<std::shared_ptr<InputFile>> OpenListed(const Uri& uri, const FileInfo& info) override {
    return Send(&FileSystem::OpenListed, uri, info);
  }
  Result<std::unique_ptr<OutputFile>> Create(const Uri& uri) override {
    return Send(&FileSystem::Create, uri);
  }
  Status Link(const Uri& from, const Uri& to) override {
    return IsRemote(to) ? s3_->Link(from, Resolve(to)) : Send(&FileSystem::Link, from, Resolve(to));
  }
  Status Rename(const Uri& from, const Uri& to) override {
    return IsRemote(to) ? s3_->Rename(from, Resolve(to))
                        : Send(&FileSystem::Rename, from, Resolve(to));
  }
  Status Remove(const Uri& uri) override { return Send(&FileSystem::Remove, uri); }
  Status MakeDirectory(const Uri& uri) override { return Send(&FileSystem::MakeDirectory, uri); }
  Status SyncDirectory(const Uri& uri) override { return Send(&FileSystem::SyncDirectory, uri); }
  Result<std::unique_ptr<FileLock>> Lock(const Uri& uri, bool exclusive,
                                         const Cancel& cancel) override {
    return Send(&FileSystem::Lock, uri, exclusive, cancel);
  }

  bool IsRemote(const Uri& uri) const override { return !Resolve(uri).is_local(); }
  bool IsRemapped(const Uri& uri) const override { return Resolve(uri) != uri; }

 private:
  // The remap with the longest FROM applies, once.
  Uri Resolve(const Uri& uri) const {
    const Remap* best = nullptr;
    for (const Remap& remap : remaps_) {
      if (remap.from.Contains(uri) && (best == nullptr || best->from.Contains(remap.from)))
        best = &remap;
    }
    return best == nullptr ? uri : best->to.Child(best->from.RelativePathOf(uri));
  }

  template <typename Outcome, typename... Parameters, typename... Arguments>
  Outcome Send(Outcome (FileSystem::*operation)(const Uri&, Parameters...), const Uri& uri,
               const Arguments&... arguments) {
    const Uri place = Resolve(uri);
    return ((place.is_local() ? *local_ : *s3_).*operation)(place, arguments...);
  }

  std::vector<Remap> remaps_;
  std::shared_ptr<FileSystem> local_;
  std::shared_ptr<FileSystem> s3_;
};

}  // namespace

Result<std::shared_ptr<FileSystem>> MakeStorage(OptionReader& options) {
  STK_ASSIGN(const std::vector<Uri> roots, ParseEach(options, "allow_root", Uri::Parse));
  STK_ASSIGN(std::vector<Remap> remaps, ParseEach(options, "remap", ParseRemap));
  STK_ASSIGN(S3Settings s3, S3Settings::Read(options));
  return std::make_shared<Storage>(std::move(remaps), AllowedRoots(roots), std::move(s3));
}

std::shared_ptr<FileSystem> LocalFileSystem() { return MakeLocalFileSystem({}); }

}  // namespace scantoken
