#include "core/tablets/read/replicas.h"

#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <utility>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/io/verified_file.h"

namespace scantoken::tablets {
namespace {

/// Reads seldom end on a block's edge, and each column goes on where it stopped.
constexpr size_t kCachedBlocks = 32;

/// A missing or shortened copy is damage. Anything else may pass, or can be mended by the caller.
bool IsDamage(const Status& status) {
  const Code code = CodeOf(status);
  return code == Code::kCorrupt || code == Code::kNotFound || code == Code::kStale;
}

class ReplicatedFile final : public VerifiedFile {
 public:
  ReplicatedFile(Context context, std::vector<Uri> copies, int64_t size,
                 std::vector<uint64_t> block_sums, Counters* counters, FindCopies other_copies)
      : context_(std::move(context)),
        uri_(copies[0]),
        sums_(std::move(block_sums)),
        remote_(context_.fs().IsRemote(uri_)),
        counters_(counters),
        copies_(std::move(copies)),
        other_copies_(std::move(other_copies)) {
    info_.size = size;
  }

  [[nodiscard]] const Uri& uri() const override { return uri_; }
  [[nodiscard]] const FileInfo& info() const override { return info_; }
  [[nodiscard]] bool is_remote() const override { return remote_; }
  Status CheckUnchanged() const override { return Status::OK(); }

  Status ReadAt(int64_t offset, std::span<uint8_t> out) const override {
    if (offset < 0 || std::ssize(out) > info_.size - offset ||
        std::ssize(sums_) != (info_.size + kBlockBytes - 1) / kBlockBytes) {
      return Error(Code::kCorrupt, uri().Display(), " does not have the size that is recorded");
    }
    const std::lock_guard lock(mutex_);
    if (remote_ && std::ssize(out) > kBlockBytes) return ReadInOneRequest(offset, out);
    while (!out.empty()) {
      const int64_t skip = offset % kBlockBytes;
      int64_t length = std::ssize(out) / kBlockBytes * kBlockBytes;
      if (skip == 0 && length > 0) {
        STK_TRY(ReadBlocks(offset, out.first(length)));
      } else {
        STK_ASSIGN(const uint8_t* block, CachedBlock(offset - skip));
        length = std::min<int64_t>(kBlockBytes - skip, std::ssize(out));
        std::memcpy(out.data(), block + skip, length);
      }
      offset += length;
      out = out.subspan(length);
    }
    return Status::OK();
  }

 private:
  struct Block {
    int64_t offset = -1;
    std::vector<uint8_t> bytes;
  };

  Status ReadInOneRequest(int64_t offset, std::span<uint8_t> out) const {
    const int64_t begin = offset / kBlockBytes * kBlockBytes;
    const int64_t end = (offset + std::ssize(out) + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
    std::vector<uint8_t> blocks(std::min(end, info_.size) - begin);
    STK_TRY(ReadBlocks(begin, blocks));
    std::memcpy(out.data(), blocks.data() + (offset - begin), out.size());
    return Status::OK();
  }

  Result<const uint8_t*> CachedBlock(int64_t offset) const {
    auto block = std::find_if(cache_.begin(), cache_.end(),
                              [&](const Block& cached) { return cached.offset == offset; });
    if (block == cache_.end()) {
      if (cache_.size() < kCachedBlocks) cache_.emplace_back();
      block = std::prev(cache_.end());
      block->offset = -1;
      block->bytes.resize(std::min(kBlockBytes, info_.size - offset));
      STK_TRY(ReadBlocks(offset, block->bytes));
      block->offset = offset;
    }
    cache_.splice(cache_.begin(), cache_, block);
    return block->bytes.data();
  }

  /// Gives up only at a block that every replica has failed to give.
  Status ReadBlocks(int64_t offset, std::span<uint8_t> out) const {
    std::vector<Status> failures;
    while (true) {
      STK_TRY(context_.cancel.Check());
      int64_t good = 0;
      Status status = ReadCurrentCopy(offset, out, &good);
      if (status.ok() || CodeOf(status) == Code::kCancelled) return status;
      if (good > 0) failures.clear();
      failures.push_back(status);
      if (failures.size() == copies_.size() && !AddOtherCopies()) return Summarize(failures);
      offset += good;
      out = out.subspan(good);
      open_.reset();
      current_ = (current_ + 1) % copies_.size();
      ++counters_->replica_failovers;
    }
  }

  /// They come next in turn. False if there are none.
  bool AddOtherCopies() const {
    if (!other_copies_) return false;
    const size_t before = copies_.size();
    for (Uri& copy : std::exchange(other_copies_, nullptr)()) {
      if (std::find(copies_.begin(), copies_.end(), copy) != copies_.end()) continue;
      copies_.insert(copies_.begin() + static_cast<ptrdiff_t>(current_) + 1, std::move(copy));
    }
    return copies_.size() > before;
  }

  Status ReadCurrentCopy(int64_t offset, std::span<uint8_t> out, int64_t* good) const {
    if (open_ == nullptr) {
      STK_ASSIGN(open_, context_.fs().Open(copies_[current_]));
    }
    STK_TRY(open_->ReadAt(offset, out));
    const std::string_view bytes(reinterpret_cast<const char*>(out.data()), out.size());
    for (; *good < std::ssize(out); *good += kBlockBytes) {
      if (Checksum(bytes.substr(*good, kBlockBytes)) != sums_[(offset + *good) / kBlockBytes]) {
        return Error(Code::kCorrupt, copies_[current_].Display(), " is damaged: the block at byte ",
                     offset + *good, " fails its checksum");
      }
    }
    return Status::OK();
  }

  static Status Summarize(const std::vector<Status>& failures) {
    Code code = Code::kCorrupt;
    std::vector<std::string> messages;
    for (const Status& failure : failures) {
      if (!IsDamage(failure) && code != Code::kIo) code = CodeOf(failure);
      messages.push_back(failure.message());
    }
    return Error(code, failures.size() > 1 ? "no replica could be read: " : "",
                 Join(messages, "; "));
  }

  Context context_;
  Uri uri_;
  std::vector<uint64_t> sums_;
  bool remote_;
  Counters* counters_;
  FileInfo info_;

  mutable std::mutex mutex_;
  mutable std::vector<Uri> copies_;
  mutable FindCopies other_copies_;
  mutable size_t current_ = 0;
  mutable std::shared_ptr<InputFile> open_;
  /// Most recently used first.
  mutable std::list<Block> cache_;
};

}  // namespace

std::vector<Replica> OrderReplicas(std::vector<Replica> replicas, const Environment& environment,
                                   ReplicaSelection selection) {
  const auto distance = [&](const Replica& replica) {
    if (EqualsIgnoringCase(replica.host, environment.host)) return 0;
    return !replica.location.empty() && replica.location == environment.location ? 1 : 2;
  };
  std::multimap<int, Replica> ranked;
  for (Replica& replica : replicas) {
    const bool leads = ranked.empty() && selection == ReplicaSelection::kLeader;
    const int rank = leads ? -1 : distance(replica);
    ranked.emplace(rank, std::move(replica));
  }
  replicas.clear();
  for (auto& [rank, replica] : ranked) replicas.push_back(std::move(replica));
  return replicas;
}

std::shared_ptr<InputFile> OpenReplicated(Context context, const std::vector<Replica>& replicas,
                                          const DataFile& file, std::vector<uint64_t> block_sums,
                                          Counters* counters, FindCopies other_copies) {
  std::vector<Uri> copies;
  copies.reserve(replicas.size());
  for (const Replica& replica : replicas) copies.push_back(replica.Locate(file));
  return std::make_shared<ReplicatedFile>(std::move(context), std::move(copies), file.size,
                                          std::move(block_sums), counters, std::move(other_copies));
}

}  // namespace scantoken::tablets
