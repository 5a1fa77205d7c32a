#include "core/tablets/read/merge.h"

#include <arrow/array/concatenate.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/source/conform.h"

namespace scantoken::tablets {
namespace {

/// A stretch of one input that is worth a batch of its own.
constexpr size_t kPassThroughRows = 2048;
/// Above this mean length, stretches are cheaper to copy one by one than row by row.
constexpr size_t kLongStretchRows = 128;

Result<BatchPtr> Concatenate(const std::vector<BatchPtr>& batches, arrow::MemoryPool* pool) {
  if (batches.size() == 1) return batches[0];
  int64_t rows = 0;
  for (const BatchPtr& batch : batches) rows += batch->num_rows();
  std::vector<ArrayPtr> columns(batches[0]->num_columns());
  std::vector<ArrayPtr> chunks(batches.size());
  for (size_t column = 0; column < columns.size(); ++column) {
    for (size_t i = 0; i < batches.size(); ++i) {
      chunks[i] = batches[i]->column(static_cast<int>(column));
    }
    STK_ASSIGN(columns[column], arrow::Concatenate(chunks, pool));
  }
  return arrow::RecordBatch::Make(batches[0]->schema(), rows, std::move(columns));
}

/// Collects stretches of several batches, each batch's in order and without gaps, into one batch.
class Gatherer {
 public:
  [[nodiscard]] size_t size() const { return keys_.size(); }

  /// Takes rows of `batch` from `begin` on. Gives the number by which Add knows it.
  size_t AddBatch(BatchPtr batch, size_t begin) {
    pieces_.push_back({std::move(batch), begin, 0});
    return pieces_.size() - 1;
  }

  /// The next `count` rows of a batch, whose keys are `keys`.
  void Add(size_t number, const KeyList& keys, size_t count) {
    Piece& piece = pieces_[number];
    const size_t* from = &keys.offsets[piece.begin + piece.count];
    const size_t shift = keys_.bytes.size() - from[0];
    keys_.bytes.append(keys.bytes, from[0], from[count] - from[0]);
    for (size_t i = 1; i <= count; ++i) keys_.offsets.push_back(from[i] + shift);
    stretches_.push_back({number, piece.count, count});
    piece.count += count;
  }

  Result<KeyedBatch> Finish(arrow::MemoryPool* pool) {
    KeyedBatch batch;
    if (size() == 0) return batch;
    const bool whole = stretches_.size() == 1 || size() >= stretches_.size() * kLongStretchRows;
    STK_ASSIGN(batch.rows, whole ? CopyStretches(pool) : CopyRows(pool));
    batch.keys = std::move(keys_);
    return batch;
  }

 private:
  struct Piece {
    BatchPtr batch;
    size_t begin;
    size_t count;

    [[nodiscard]] BatchPtr Slice(size_t skip, size_t rows) const {
      return batch->Slice(static_cast<int64_t>(begin + skip), static_cast<int64_t>(rows));
    }
  };
  struct Stretch {
    size_t piece;
    size_t skip;
    size_t count;
  };

  Result<BatchPtr> CopyStretches(arrow::MemoryPool* pool) const {
    std::vector<BatchPtr> slices;
    for (const Stretch& stretch : stretches_) {
      slices.push_back(pieces_[stretch.piece].Slice(stretch.skip, stretch.count));
    }
    return Concatenate(slices, pool);
  }

  Result<BatchPtr> CopyRows(arrow::MemoryPool* pool) const {
    std::vector<BatchPtr> slices;
    std::vector<size_t> starts{0};
    for (const Piece& piece : pieces_) {
      slices.push_back(piece.Slice(0, piece.count));
      starts.push_back(starts.back() + piece.count);
    }
    std::vector<uint32_t> rows(size());
    uint32_t* next = rows.data();
    for (const Stretch& stretch : stretches_) {
      std::iota(next, next + stretch.count, starts[stretch.piece] + stretch.skip);
      next += stretch.count;
    }
    STK_ASSIGN(const BatchPtr all, Concatenate(slices, pool));
    return TakeRows(all, rows, pool);
  }

  std::vector<Piece> pieces_;
  std::vector<Stretch> stretches_;
  KeyList keys_;
};

class MergeSource final : public KeyedSource {
 public:
  MergeSource(Context context, std::vector<MergeInput> inputs, int64_t batch_rows)
      : context_(std::move(context)), batch_rows_(batch_rows), cursors_(inputs.size()) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      cursors_[i].input = std::move(inputs[i]);
      cursors_[i].key = cursors_[i].input.least_key;
      heap_.push_back(&cursors_[i]);
    }
    std::sort(heap_.begin(), heap_.end(), Before);
  }

  Result<KeyedBatch> Next(int64_t wanted) override {
    const auto most = static_cast<size_t>(std::clamp<int64_t>(wanted, 1, batch_rows_));
    Gatherer gathered;
    ++round_;
    while (!heap_.empty() && gathered.size() < most) {
      Cursor& first = *heap_[0];
      if (first.left() == 0) {
        // Gathered rows keep their batches alive, and a short batch may be a wide one.
        if (first.source != nullptr && gathered.size() * 2 > first.batch.keys.size()) break;
        STK_TRY(Refill(wanted));
        continue;
      }
      size_t count = StretchOfFirst();
      if (gathered.size() == 0 && first.row == 0 && count == first.left()) return TakeBatch();
      if (gathered.size() > 0 && count >= kPassThroughRows) break;
      count = std::min(count, most - gathered.size());
      if (std::exchange(first.round, round_) != round_) {
        first.piece = gathered.AddBatch(first.batch.rows, first.row);
      }
      gathered.Add(first.piece, first.batch.keys, count);
      first.row += count;
      first.key = first.batch.keys[first.row - (first.left() == 0 ? 1 : 0)];
      SinkFirst();
      if (count >= kPassThroughRows) break;
    }
    return gathered.Finish(context_.pool());
  }

 private:
  struct Cursor {
    MergeInput input;
    std::unique_ptr<KeyedSource> source;
    KeyedBatch batch;
    size_t row = 0;
    /// The next row's key; without a row at hand, a lower bound on it.
    std::string_view key;
    /// The number of `batch` in the Gatherer of that round.
    size_t piece = 0;
    int64_t round = 0;

    [[nodiscard]] size_t left() const { return batch.keys.size() - row; }
  };

  static bool Before(const Cursor* a, const Cursor* b) {
    const int order = a->key.compare(b->key);
    return order != 0 ? order < 0 : a < b;
  }

  [[nodiscard]] size_t LesserChild(size_t parent) const {
    const size_t left = parent * 2 + 1;
    return left + 1 < heap_.size() && Before(heap_[left + 1], heap_[left]) ? left + 1 : left;
  }

  void SinkFirst() {
    for (size_t at = 0, child = LesserChild(0);
         child < heap_.size() && Before(heap_[child], heap_[at]);
         at = child, child = LesserChild(at)) {
      std::swap(heap_[at], heap_[child]);
    }
  }

  /// How many rows of the first cursor come before those of all others.
  [[nodiscard]] size_t StretchOfFirst() const {
    const Cursor& first = *heap_[0];
    if (heap_.size() == 1) return first.left();
    return first.batch.keys.LowerBound(heap_[LesserChild(0)]->key, first.row + 1) - first.row;
  }

  KeyedBatch TakeBatch() {
    Cursor& first = *heap_[0];
    first.input.least_key = first.batch.keys[first.left() - 1];
    first.key = first.input.least_key;
    return std::exchange(first.batch, {});
  }

  Status Refill(int64_t wanted) {
    STK_TRY(context_.cancel.Check());
    Cursor& first = *heap_[0];
    if (first.source == nullptr) {
      STK_ASSIGN(first.source, first.input.open());
    }
    STK_ASSIGN(first.batch, first.source->Next(wanted));
    first.row = 0;
    first.round = 0;
    if (first.batch.rows != nullptr) {
      first.key = first.batch.keys[0];
    } else {
      first = {};
      heap_[0] = heap_.back();
      heap_.pop_back();
    }
    SinkFirst();
    return Status::OK();
  }

  Context context_;
  int64_t batch_rows_;
  std::vector<Cursor> cursors_;
  std::vector<Cursor*> heap_;
  int64_t round_ = 0;
};

}  // namespace

std::unique_ptr<KeyedSource> Merge(Context context, std::vector<MergeInput> inputs,
                                   int64_t batch_rows) {
  return std::make_unique<MergeSource>(std::move(context), std::move(inputs), batch_rows);
}

}  // namespace scantoken::tablets
