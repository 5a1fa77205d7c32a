#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/io/storage.h"

namespace scantoken::test {

/// What a FileSystem or one of its files does. Those from kCreate on are called changes.
enum class Op {
  kStat,
  kList,
  kOpen,
  kRead,
  kLock,
  kCreate,
  kAppend,
  kSync,
  kClose,
  kLink,
  kRename,
  kRemove,
  kMakeDirectory,
  kSyncDirectory,
};

enum class Fault {
  /// The operation fails and has no effect.
  kFail,
  /// It takes effect, an append by half, and then reports failure.
  kCutShort,
  /// As kCutShort, and every later operation fails until Reset.
  kCrash,
  /// From here on all that may need room fails as on a full disk, an append after writing half.
  kFull,
};

/// Watches and disturbs a disk. Injected failures are IO. It must outlive its files.
class FaultFileSystem final : public FileSystem {
 public:
  using Hook = std::function<Status(Op, const Uri&)>;

  explicit FaultFileSystem(std::shared_ptr<FileSystem> inner = LocalFileSystem())
      : inner_(std::move(inner)) {}

  /// Runs before each operation, which fails if the hook does. Link and Rename show their target.
  void SetHook(Hook hook);
  /// Runs `action` once, before the next `op` whose path contains `text`. It may use this object.
  void Before(Op op, std::string text, std::function<void()> action);
  /// Disturbs the `n`th change from now, counting from 1; or, given `op`, the `n`th of that kind.
  void FailNth(int64_t n, Fault fault = Fault::kFail, std::optional<Op> op = std::nullopt);
  /// Whether the fault of FailNth has been reached.
  [[nodiscard]] bool fired() const;
  /// Forgets hooks, faults and counts.
  void Reset();

  /// These count what touched a path that contains `text`.
  [[nodiscard]] int64_t count(Op op, std::string_view text = "") const;
  [[nodiscard]] int64_t bytes_read(std::string_view text = "") const;
  [[nodiscard]] int64_t bytes_written(std::string_view text = "") const;
  [[nodiscard]] int64_t changes() const;

  Result<FileInfo> Stat(const Uri& uri) override;
  Result<std::vector<FileInfo>> List(const Uri& directory) override;
  Result<std::shared_ptr<InputFile>> Open(const Uri& uri) override;
  Result<std::unique_ptr<OutputFile>> Create(const Uri& uri) override;
  Status Link(const Uri& from, const Uri& to) override;
  Status Rename(const Uri& from, const Uri& to) override;
  Status Remove(const Uri& uri) override;
  Status MakeDirectory(const Uri& uri) override;
  Status SyncDirectory(const Uri& uri) override;
  Result<std::unique_ptr<FileLock>> Lock(const Uri& uri, bool exclusive,
                                         const Cancel& cancel) override;
  [[nodiscard]] bool IsRemapped(const Uri& uri) const override { return inner_->IsRemapped(uri); }

 private:
  class Input;
  class Output;
  struct Tally {
    int64_t calls = 0;
    int64_t bytes = 0;
  };
  struct Action {
    Op op;
    std::string text;
    std::function<void()> run;
  };

  /// Runs the hooks, and then `effect`, telling it whether it is being cut short.
  Status Run(Op op, const Uri& uri, int64_t bytes, const std::function<Status(bool)>& effect);
  Status RunHooks(Op op, const Uri& uri);
  template <typename T>
  Result<T> Fetch(Op op, const Uri& uri, const std::function<Result<T>()>& effect);
  Tally Sum(Op op, std::string_view text) const;

  std::shared_ptr<FileSystem> inner_;
  mutable std::mutex mutex_;
  Hook hook_;
  std::vector<Action> actions_;
  std::map<Op, std::map<std::string, Tally>> tallies_;
  int64_t countdown_ = 0;
  Fault fault_ = Fault::kFail;
  std::optional<Op> faulty_op_;
  bool fired_ = false;
};

}  // namespace scantoken::test
