#include "tests/support/fault_file_system.h"

#include <algorithm>

namespace scantoken::test {
namespace {

Status Injected(const Uri& uri) { return Error(Code::kIo, "injected fault at ", uri.Display()); }

Status NoSpace(const Uri& uri) {
  return Error(Code::kIo, "cannot write ", uri.Display(), ": No space left on device");
}

/// A file system that allocates late finds out only when the file is synced or closed.
bool NeedsRoom(Op op) { return (op >= Op::kCreate && op <= Op::kLink) || op == Op::kMakeDirectory; }

bool Has(const std::string& path, std::string_view text) {
  return path.find(text) != std::string::npos;
}

}  // namespace

class FaultFileSystem::Input final : public InputFile {
 public:
  Input(FaultFileSystem* owner, std::shared_ptr<InputFile> file)
      : owner_(owner), file_(std::move(file)) {}

  const Uri& uri() const override { return file_->uri(); }
  const FileInfo& info() const override { return file_->info(); }
  bool is_remote() const override { return file_->is_remote(); }
  Status CheckUnchanged() const override { return file_->CheckUnchanged(); }
  Status ReadAt(int64_t offset, std::span<uint8_t> out) const override {
    return owner_->Run(Op::kRead, uri(), std::ssize(out), [&](bool cut) {
      return file_->ReadAt(offset, cut ? out.first(out.size() / 2) : out);
    });
  }

 private:
  FaultFileSystem* owner_;
  std::shared_ptr<InputFile> file_;
};

class FaultFileSystem::Output final : public OutputFile {
 public:
  Output(FaultFileSystem* owner, Uri uri, std::unique_ptr<OutputFile> file)
      : owner_(owner), uri_(std::move(uri)), file_(std::move(file)) {}

  Status Append(std::string_view bytes) override {
    return owner_->Run(Op::kAppend, uri_, std::ssize(bytes), [&](bool cut) {
      return file_->Append(cut ? bytes.substr(0, bytes.size() / 2) : bytes);
    });
  }
  Status Sync() override {
    return owner_->Run(Op::kSync, uri_, 0, [&](bool) { return file_->Sync(); });
  }
  Status Close() override {
    return owner_->Run(Op::kClose, uri_, 0, [&](bool) { return file_->Close(); });
  }

 private:
  FaultFileSystem* owner_;
  Uri uri_;
  std::unique_ptr<OutputFile> file_;
};

void FaultFileSystem::SetHook(Hook hook) {
  const std::lock_guard lock(mutex_);
  hook_ = std::move(hook);
}

void FaultFileSystem::Before(Op op, std::string text, std::function<void()> action) {
  const std::lock_guard lock(mutex_);
  actions_.push_back({op, std::move(text), std::move(action)});
}

void FaultFileSystem::FailNth(int64_t n, Fault fault, std::optional<Op> op) {
  const std::lock_guard lock(mutex_);
  countdown_ = n;
  fault_ = fault;
  faulty_op_ = op;
  fired_ = false;
}

bool FaultFileSystem::fired() const {
  const std::lock_guard lock(mutex_);
  return fired_;
}

void FaultFileSystem::Reset() {
  FailNth(0);
  const std::lock_guard lock(mutex_);
  hook_ = nullptr;
  actions_.clear();
  tallies_.clear();
}

FaultFileSystem::Tally FaultFileSystem::Sum(Op op, std::string_view text) const {
  const std::lock_guard lock(mutex_);
  Tally sum;
  if (!tallies_.contains(op)) return sum;
  for (const auto& [path, tally] : tallies_.at(op)) {
    if (Has(path, text)) sum = {sum.calls + tally.calls, sum.bytes + tally.bytes};
  }
  return sum;
}

int64_t FaultFileSystem::count(Op op, std::string_view text) const { return Sum(op, text).calls; }

int64_t FaultFileSystem::bytes_read(std::string_view text) const {
  return Sum(Op::kRead, text).bytes;
}

int64_t FaultFileSystem::bytes_written(std::string_view text) const {
  return Sum(Op::kAppend, text).bytes;
}

int64_t FaultFileSystem::changes() const {
  int64_t sum = 0;
  for (int op = static_cast<int>(Op::kCreate); op <= static_cast<int>(Op::kSyncDirectory); ++op) {
    sum += count(static_cast<Op>(op));
  }
  return sum;
}

Status FaultFileSystem::RunHooks(Op op, const Uri& uri) {
  std::unique_lock lock(mutex_);
  const Hook hook = hook_;
  std::function<void()> action;
  const auto due = std::find_if(actions_.begin(), actions_.end(), [&](const Action& candidate) {
    return candidate.op == op && Has(uri.path(), candidate.text);
  });
  if (due != actions_.end()) {
    action = std::move(due->run);
    actions_.erase(due);
  }
  lock.unlock();
  if (action) action();
  return hook ? hook(op, uri) : Status::OK();
}

Status FaultFileSystem::Run(Op op, const Uri& uri, int64_t bytes,
                            const std::function<Status(bool)>& effect) {
  STK_TRY(RunHooks(op, uri));
  std::unique_lock lock(mutex_);
  if (fired_ && fault_ == Fault::kCrash) return Injected(uri);
  Tally& tally = tallies_[op][uri.path()];
  tally = {tally.calls + 1, tally.bytes + bytes};
  const bool faulty = (faulty_op_ ? op == *faulty_op_ : op >= Op::kCreate) && --countdown_ == 0;
  fired_ |= faulty;
  const bool is_full = fired_ && fault_ == Fault::kFull;
  if (faulty && fault_ == Fault::kFail) return Injected(uri);
  lock.unlock();
  if (is_full && !NeedsRoom(op)) return effect(false);
  if (is_full && op == Op::kAppend) STK_TRY(effect(true));
  if (is_full) return NoSpace(uri);
  const Status outcome = effect(faulty);
  return faulty ? Injected(uri) : outcome;
}

template <typename T>
Result<T> FaultFileSystem::Fetch(Op op, const Uri& uri, const std::function<Result<T>()>& effect) {
  Result<T> result;
  STK_TRY(Run(op, uri, 0, [&](bool) { return (result = effect()).status(); }));
  return result;
}

Result<FileInfo> FaultFileSystem::Stat(const Uri& uri) {
  return Fetch<FileInfo>(Op::kStat, uri, [&] { return inner_->Stat(uri); });
}

Result<std::vector<FileInfo>> FaultFileSystem::List(const Uri& directory) {
  return Fetch<std::vector<FileInfo>>(Op::kList, directory,
                                      [&] { return inner_->List(directory); });
}

Result<std::shared_ptr<InputFile>> FaultFileSystem::Open(const Uri& uri) {
  STK_ASSIGN(auto file,
             Fetch<std::shared_ptr<InputFile>>(Op::kOpen, uri, [&] { return inner_->Open(uri); }));
  return std::make_shared<Input>(this, std::move(file));
}

Result<std::unique_ptr<FileLock>> FaultFileSystem::Lock(const Uri& uri, bool exclusive,
                                                        const Cancel& cancel) {
  return Fetch<std::unique_ptr<FileLock>>(Op::kLock, uri,
                                          [&] { return inner_->Lock(uri, exclusive, cancel); });
}

Result<std::unique_ptr<OutputFile>> FaultFileSystem::Create(const Uri& uri) {
  STK_ASSIGN(auto file, Fetch<std::unique_ptr<OutputFile>>(Op::kCreate, uri,
                                                           [&] { return inner_->Create(uri); }));
  return std::make_unique<Output>(this, uri, std::move(file));
}

Status FaultFileSystem::Link(const Uri& from, const Uri& to) {
  return Run(Op::kLink, to, 0, [&](bool) { return inner_->Link(from, to); });
}

Status FaultFileSystem::Rename(const Uri& from, const Uri& to) {
  return Run(Op::kRename, to, 0, [&](bool) { return inner_->Rename(from, to); });
}

Status FaultFileSystem::Remove(const Uri& uri) {
  return Run(Op::kRemove, uri, 0, [&](bool) { return inner_->Remove(uri); });
}

Status FaultFileSystem::MakeDirectory(const Uri& uri) {
  return Run(Op::kMakeDirectory, uri, 0, [&](bool) { return inner_->MakeDirectory(uri); });
}

Status FaultFileSystem::SyncDirectory(const Uri& uri) {
  return Run(Op::kSyncDirectory, uri, 0, [&](bool) { return inner_->SyncDirectory(uri); });
}

}  // namespace scantoken::test
