#include "core/tablets/changes/step.h"

#include <algorithm>
#include <utility>

#include "core/tablets/read/data_file.h"

namespace scantoken::tablets {
namespace {

constexpr int64_t kKeyBatchRows = 8192;

struct Cost {
  int64_t rows = 0;
  int64_t bytes = 0;
  int64_t files = 0;
};

/// What a step may still take.
class Budget {
 public:
  explicit Budget(const StepLimits& limits)
      : left_{limits.rows.value_or(INT64_MAX), limits.bytes.value_or(INT64_MAX),
              limits.files.value_or(INT64_MAX)} {}

  [[nodiscard]] const Cost& left() const { return left_; }
  [[nodiscard]] bool is_untouched() const { return is_untouched_; }
  [[nodiscard]] bool Allows(const Cost& cost) const {
    return cost.rows == 0 ||
           (cost.rows <= left_.rows && cost.bytes <= left_.bytes && cost.files <= left_.files);
  }
  void Spend(const Cost& cost) {
    left_ = {left_.rows - cost.rows, left_.bytes - cost.bytes, left_.files - cost.files};
    is_untouched_ = is_untouched_ && cost.rows == 0;
  }

 private:
  Cost left_;
  bool is_untouched_ = true;
};

/// The files of a piece that reach into its keys, by their least keys.
std::vector<const DataFile*> FilesOf(const Piece& piece) {
  std::vector<const DataFile*> files;
  for (const auto* side : {&piece.change.removed, &piece.change.added}) {
    for (const DataFile& file : *side) {
      if (piece.keys.Overlaps(KeyRange::Closed(file.min_key, file.max_key))) files.push_back(&file);
    }
  }
  std::sort(files.begin(), files.end(),
            [](const DataFile* a, const DataFile* b) { return a->min_key < b->min_key; });
  return files;
}

Cost CostOf(const std::vector<const DataFile*>& files) {
  Cost cost{.files = std::ssize(files)};
  for (const DataFile* file : files) {
    cost.rows += file->live_rows();
    cost.bytes += file->LiveBytes();
  }
  return cost;
}

/// Goes through the keys of a piece for as long as a budget lasts.
class KeyWalk {
 public:
  KeyWalk(std::vector<const DataFile*> files, Budget* budget)
      : files_(std::move(files)), whole_(CostOf(files_)), budget_(budget) {}

  /// The first key that does not fit, or nothing if all do.
  Result<std::optional<std::string>> Run(KeyedSource& keys) {
    std::string key;
    int64_t images = 0;
    while (true) {
      STK_ASSIGN(const KeyedBatch batch, keys.Next(kKeyBatchRows));
      if (batch.rows == nullptr) break;
      for (size_t i = 0; i < batch.keys.size(); ++i, ++images) {
        if (images > 0 && batch.keys[i] == key) continue;
        if (images > 0 && !Take(key, std::exchange(images, 0))) return std::optional(key);
        key = batch.keys[i];
      }
    }
    if (images > 0 && !Take(key, images)) return std::optional(key);
    return std::nullopt;
  }

 private:
  bool Take(std::string_view key, int64_t images) {
    size_t reached = reached_;
    while (reached < files_.size() && files_[reached]->min_key <= key) ++reached;
    const auto bytes = static_cast<int64_t>(Int128{whole_.bytes} * (rows_ + images) / whole_.rows);
    const Cost cost{images, bytes - bytes_, static_cast<int64_t>(reached - reached_)};
    // Where more files overlap than the limit allows, a step goes on until it needs yet another.
    const Cost& left = budget_->left();
    const bool fits = cost.rows <= left.rows && cost.bytes <= left.bytes &&
                      (cost.files == 0 || cost.files <= left.files);
    if (!fits && !budget_->is_untouched()) return false;
    budget_->Spend(cost);
    reached_ = reached;
    rows_ += images;
    bytes_ = bytes;
    return true;
  }

  std::vector<const DataFile*> files_;
  Cost whole_;
  Budget* budget_;
  size_t reached_ = 0;
  int64_t rows_ = 0;
  int64_t bytes_ = 0;
};

/// Spends on `piece`, and gives the first key that was not paid for, if any.
Result<std::optional<std::string>> TakePiece(const Context& context, const SnapshotPtr& snapshot,
                                             const Piece& piece, Budget* budget) {
  std::vector<const DataFile*> files = FilesOf(piece);
  const Cost cost = CostOf(files);
  if (cost.rows == 0 || (piece.keys.is_all() && budget->Allows(cost))) {
    budget->Spend(cost);
    return std::nullopt;
  }
  if (!budget->is_untouched() && !budget->Allows({1, 1, 1})) return std::optional(piece.keys.lower);
  ReadRequest request = ReadRequest::Of(snapshot->definition(), {});
  request.keys = piece.keys;
  std::vector<MergeInput> inputs;
  inputs.reserve(files.size());
  for (const DataFile* file : files) {
    inputs.push_back(MergeInputOf(context, {snapshot, piece.change.nodes, *file, request}));
  }
  const int64_t rows_before = budget->left().rows;
  const auto keys = Merge(context, std::move(inputs), kKeyBatchRows);
  STK_ASSIGN(std::optional<std::string> stop, KeyWalk(std::move(files), budget).Run(*keys));
  // One place has one name: no cut lies between a tablet's start and its first key.
  if (stop && budget->left().rows == rows_before) stop = piece.keys.lower;
  return stop;
}

/// Spends on `stretch`, and gives where the budget ran out, if it did.
Result<std::optional<Position>> TakeStretch(const Context& context, const SnapshotPtr& snapshot,
                                            const Stretch& stretch, Budget* budget) {
  const Root& root = snapshot->root();
  const bool from_start = !stretch.is_snapshot && stretch.from == Cut{};
  const Cost whole{root.change_rows(), root.change_bytes, root.change_files};
  if (from_start && !stretch.to && budget->Allows(whole)) {
    budget->Spend(whole);
    return std::nullopt;
  }
  STK_ASSIGN(const std::vector<Piece> pieces, LoadPieces(context, *snapshot, stretch));
  for (const Piece& piece : pieces) {
    STK_ASSIGN(std::optional<std::string> stop, TakePiece(context, snapshot, piece, budget));
    if (!stop) continue;
    if (from_start && &piece == pieces.data() && stop->empty()) {
      return std::optional(Position{stretch.version - 1});
    }
    return std::optional(Position{stretch.version,
                                  Cut{piece.change.partition.StartKey(), *std::move(stop)},
                                  stretch.is_snapshot});
  }
  return std::nullopt;
}

}  // namespace

Result<Position> Advance(const Context& context, const History& history, const Position& start,
                         const Position& end, const StepLimits& limits) {
  if (!limits.rows && !limits.bytes && !limits.files) {
    // Versions expire oldest first, so the first one answers for all.
    STK_TRY(history.Open(context, start.next_version()));
    return end;
  }
  Budget budget(limits);
  for (int64_t version = start.next_version(); version <= end.version; ++version) {
    STK_ASSIGN(const SnapshotPtr snapshot, history.Open(context, version));
    STK_ASSIGN(std::optional<Position> stop,
               TakeStretch(context, snapshot, start.StretchTo(end, version), &budget));
    if (stop) return *std::move(stop);
  }
  return end;
}

}  // namespace scantoken::tablets
