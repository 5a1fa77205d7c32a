#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <thread>

#include "cli/reading.h"
#include "cli/signals.h"

namespace scantoken::cli {
namespace {

/// How much output each thread may hold while earlier rows are still being written.
constexpr int64_t kBytesAheadPerThread = int64_t{64} << 20;
/// The decoded size of a piece, such that its batches and their text fit in that allowance.
constexpr int64_t kPieceBytes = int64_t{24} << 20;
/// A smaller piece does not repay the opening of its file.
constexpr int64_t kLeastPieceRows = 32'768;

/// Hands out a scan's tokens in order, cut small enough to keep every thread busy.
class Pieces {
 public:
  Pieces(const Reading& reading, const stk_scan* scan) : reading_(reading), scan_(scan) {}

  /// Null at the end.
  Owned<stk_token> Next(const stk_cancel* cancel) {
    while (ready_.empty() && next_token_ < stk_scan_token_count(scan_)) {
      Cut(Make<stk_token>(stk_scan_token, scan_, next_token_++), cancel);
    }
    if (ready_.empty()) return nullptr;
    Owned<stk_token> piece = std::move(ready_.front());
    ready_.pop_front();
    return piece;
  }

 private:
  [[nodiscard]] int64_t PartsOf(const stk_token* token) const {
    const OutputConfig& config = reading_.output.config();
    if (config.threads == 1) return 1;
    const int64_t rows = stk_token_estimated_rows(token);
    const int64_t fair_rows = stk_scan_estimated_rows(scan_) / (int64_t{2} * config.threads) + 1;
    int64_t parts = rows / fair_rows + 1;
    if (config.needs_values()) {
      parts = std::max(parts, stk_token_estimated_bytes(token) / kPieceBytes + 1);
    }
    const int64_t worthwhile =
        std::max(rows / kLeastPieceRows, stk_token_estimated_bytes(token) / kPieceBytes);
    return std::min({parts, worthwhile, int64_t{10'000}});
  }

  void Cut(Owned<stk_token> token, const stk_cancel* cancel) {
    const int64_t parts = PartsOf(token.get());
    if (parts <= 1) return ready_.push_back(std::move(token));
    Settings settings;
    settings.Add("parts", std::to_string(parts));
    try {
      for (auto& part : Split(reading_.client, token.get(), settings, cancel)) {
        ready_.push_back(std::move(part));
      }
    } catch (const Failure& failure) {
      if (failure.status() != STK_LIMIT_EXCEEDED) throw;
      ready_.push_back(std::move(token));
    }
  }

  const Reading& reading_;
  const stk_scan* scan_;
  size_t next_token_ = 0;
  std::deque<Owned<stk_token>> ready_;
};

/// Workers read pieces, each into a slot; the calling thread writes the slots out in order.
class ParallelScan {
 public:
  ParallelScan(const Reading& reading, const stk_scan* scan, int64_t limit)
      : reading_(reading), pieces_(reading, scan), limit_(limit) {}

  ~ParallelScan() {
    Change([&] { stopped_ = true; });
    stk_cancel_request(cancel_.get());
    for (std::thread& worker : workers_) worker.join();
  }

  void Run() {
    for (int i = 0; i < reading_.output.config().threads; ++i) {
      workers_.emplace_back([this] { Work(); });
    }
    for (int64_t left = limit_; left > 0;) {
      std::optional<Chunk> chunk = Pop();
      if (!chunk) break;
      const int64_t rows = std::min(left, chunk->rows);
      reading_.output.Write(std::move(*chunk), rows);
      left -= rows;
    }
  }

 private:
  struct Slot {
    std::deque<std::pair<Chunk, int64_t>> chunks_and_sizes;
    bool done = false;
    std::exception_ptr failure;
  };

  template <typename Body>
  void Change(Body body) {
    const std::lock_guard lock(mutex_);
    body();
    changed_.notify_all();
  }

  void Work() {
    for (bool more = true; more;) {
      Slot* slot = nullptr;
      std::exception_ptr failure;
      try {
        const Owned<stk_token> piece = Claim(&slot);
        if (piece) Read(piece.get(), *slot);
        more = piece != nullptr;
      } catch (...) {
        failure = std::current_exception();
        more = false;
      }
      if (slot == nullptr) return;
      Change([&] {
        slot->failure = failure;
        slot->done = true;
      });
    }
  }

  /// Opens a slot for the next piece, or for the failure to make one.
  Owned<stk_token> Claim(Slot** slot) {
    const std::lock_guard order(pieces_mutex_);
    Change([&] { *slot = stopped_ || exhausted_ ? nullptr : &slots_.emplace_back(); });
    if (*slot == nullptr) return nullptr;
    Owned<stk_token> piece = pieces_.Next(cancel_.get());
    if (!piece) Change([&] { exhausted_ = true; });
    return piece;
  }

  void Read(const stk_token* piece, Slot& slot) {
    TokenReader reader(reading_, piece, cancel_.get());
    ArrowArray batch{};
    int64_t counted = 0;
    for (int64_t left = limit_; left > 0 && reader.Next(left, &batch);) {
      Chunk chunk = reading_.output.Prepare(&batch);
      left -= chunk.rows;
      if (!chunk.batch) {
        counted += chunk.rows;
      } else if (!Push(std::move(chunk), slot)) {
        return;
      }
    }
    if (counted > 0) Push({.rows = counted}, slot);
  }

  /// False if nobody wants more.
  bool Push(Chunk chunk, Slot& slot) {
    const int64_t size = static_cast<int64_t>(sizeof(Slot) + chunk.text.capacity()) +
                         (chunk.batch ? arrow::util::TotalBufferSize(*chunk.batch) : 0);
    const int64_t allowance = kBytesAheadPerThread * reading_.output.config().threads;
    std::unique_lock lock(mutex_);
    // The slot being written never waits for the others, or nothing would move.
    changed_.wait(lock, [&] {
      if (stopped_) return true;
      return &slot == &slots_.front() ? slot.chunks_and_sizes.size() < 4 : held_bytes_ < allowance;
    });
    slot.chunks_and_sizes.emplace_back(std::move(chunk), size);
    held_bytes_ += size;
    changed_.notify_all();
    return !stopped_;
  }

  std::optional<Chunk> Pop() {
    std::unique_lock lock(mutex_);
    while (!slots_.empty() || !exhausted_) {
      ThrowIfStopped();
      Slot* first = slots_.empty() ? nullptr : &slots_.front();
      if (first != nullptr && !first->chunks_and_sizes.empty()) {
        auto [chunk, size] = std::move(first->chunks_and_sizes.front());
        first->chunks_and_sizes.pop_front();
        held_bytes_ -= size;
        changed_.notify_all();
        return std::move(chunk);
      }
      if (first != nullptr && first->done) {
        if (first->failure) std::rethrow_exception(first->failure);
        slots_.pop_front();
        changed_.notify_all();
      } else {
        // A signal handler cannot notify, so look for a stop now and then.
        changed_.wait_for(lock, std::chrono::milliseconds(50));
      }
    }
    return std::nullopt;
  }

  const Reading& reading_;
  const Owned<stk_cancel> cancel_ = Make<stk_cancel>(stk_cancel_new);
  std::mutex pieces_mutex_;
  Pieces pieces_;
  const int64_t limit_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Slot> slots_;
  int64_t held_bytes_ = 0;
  bool exhausted_ = false;
  bool stopped_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace

void ReadScan(const Reading& reading, const stk_scan* scan, int64_t limit) {
  if (limit == 0 || stk_scan_token_count(scan) == 0) return;
  if (reading.output.config().threads > 1) return ParallelScan(reading, scan, limit).Run();
  for (size_t i = 0; i < stk_scan_token_count(scan) && limit > 0; ++i) {
    TokenReader reader(reading, Make<stk_token>(stk_scan_token, scan, i).get(), AbortCancel());
    for (ArrowArray batch{}; limit > 0 && reader.Next(limit, &batch);) {
      limit -= batch.length;
      reading.output.Write(reading.output.Prepare(&batch));
    }
  }
}

}  // namespace scantoken::cli
