#include "core/files/packing.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

#include "core/base/checksum.h"
#include "core/files/work_codec.h"

namespace scantoken::files {
namespace {

int64_t DivideUp(int64_t amount, int64_t divisor) {
  return amount / divisor + (amount % divisor > 0 ? 1 : 0);
}

/// Into how many tokens to cut one row group. Each pays for its dictionaries and for a whole page
/// of every column, so neither a slight excess nor a split size below a page is followed closely.
int64_t PiecesFor(const Slice& slice, int64_t split_bytes) {
  constexpr int64_t kLeastPieceBytes = 4096;
  constexpr int64_t kPiecesAlwaysAllowed = 16;
  if (slice.stored_bytes - split_bytes <= split_bytes / 4) return 1;
  return std::min(DivideUp(slice.stored_bytes, split_bytes),
                  std::max(kPiecesAlwaysAllowed, slice.stored_bytes / kLeastPieceBytes));
}

/// Fills one pack after another, in the order of the files.
class Packer {
 public:
  Packer(const PackingRules& rules, std::vector<Pack>* packs) : rules_(rules), packs_(packs) {}

  void Add(FileWork file) {
    if (Totals::Of(file).stored_bytes <= rules_.split_bytes) Coarsen(&file.slices);
    const int64_t stored_bytes = Totals::Of(file).stored_bytes;
    const int64_t slice_bytes = kEncodedSliceBytes * static_cast<int64_t>(file.slices.size());
    if (!HasRoom(stored_bytes, EntryBytes(file.file) + slice_bytes)) Flush();
    bool is_in_pack = false;
    for (const Slice& slice : file.slices) {
      const int64_t pieces = rules_.seeks ? PiecesFor(slice, rules_.split_bytes) : 1;
      if (pieces > 1) {
        Flush();
        for (auto& run : CutByRows({file.With({slice})}, pieces, rules_.seeks))
          packs_->push_back({std::move(run)});
      } else {
        AddSlice(file, slice, is_in_pack);
      }
      is_in_pack = !files_.empty();
    }
  }

  void Flush() {
    for (FileWork& file : files_) Coarsen(&file.slices);
    if (!files_.empty()) packs_->push_back({std::exchange(files_, {})});
    totals_ = {};
    encoded_bytes_ = 0;
  }

 private:
  void AddSlice(const FileWork& file, const Slice& slice, bool is_in_pack) {
    if (is_in_pack && !HasRoom(slice.stored_bytes, kEncodedSliceBytes)) Flush();
    if (!is_in_pack || files_.empty()) {
      encoded_bytes_ += EntryBytes(file.file);
      files_.push_back(file.With({}));
    }
    files_.back().slices.push_back(slice);
    totals_.Add(slice);
    encoded_bytes_ += kEncodedSliceBytes;
  }

  [[nodiscard]] int64_t EntryBytes(const DataFile& file) const {
    const bool shares_folder = !files_.empty() && files_.back().file.folder == file.folder;
    return MostEncodedBytes(file) +
           (shares_folder ? 0 : MostEncodedBytes(rules_.table, *file.folder));
  }

  [[nodiscard]] bool HasRoom(int64_t stored_bytes, int64_t encoded_bytes) const {
    return stored_bytes <= rules_.split_bytes - totals_.stored_bytes &&
           encoded_bytes <= rules_.encoded_bytes - encoded_bytes_;
  }

  const PackingRules& rules_;
  std::vector<Pack>* packs_;
  std::vector<FileWork> files_;
  Totals totals_;
  int64_t encoded_bytes_ = 0;
};

/// Rendezvous hashing: a host that joins or leaves moves only its own files.
std::vector<ReplicaHint> HintsFor(const DataFile& file, const std::vector<std::string>& workers) {
  if (workers.empty()) return {};
  const uint64_t seed = Checksum(file.uri().ToString());
  std::vector<std::pair<uint64_t, std::string_view>> ranking;
  ranking.reserve(workers.size());
  for (const std::string& host : workers) ranking.emplace_back(Checksum(host, seed), host);
  const auto end = ranking.begin() + static_cast<ptrdiff_t>(std::min(kMostHints, ranking.size()));
  std::partial_sort(ranking.begin(), end, ranking.end(), std::greater());
  std::vector<ReplicaHint> hints;
  for (auto rank = ranking.begin(); rank != end; ++rank) {
    hints.push_back({.host = std::string(rank->second), .role = ReplicaHint::Role::kCache});
  }
  return hints;
}

}  // namespace

void Coarsen(std::vector<Slice>* slices) {
  constexpr int64_t kEdgesWorthKeeping = 64;
  const int64_t group = DivideUp(static_cast<int64_t>(slices->size()), kEdgesWorthKeeping);
  if (group < 2) return;
  std::vector<Slice> joined;
  int64_t members = 0;
  for (const Slice& slice : *slices) {
    if (joined.empty() || members == group || joined.back().rows.end != slice.rows.begin) {
      joined.push_back(slice);
      members = 1;
      continue;
    }
    Totals both;
    both.Add(joined.back());
    both.Add(slice);
    joined.back() = {
        {joined.back().rows.begin, slice.rows.end}, both.stored_bytes, both.decoded_bytes};
    ++members;
  }
  *slices = std::move(joined);
}

std::vector<Pack> PackFiles(std::vector<FileWork> files, const PackingRules& rules) {
  std::vector<Pack> packs;
  std::map<std::string, Packer> packers;
  for (FileWork& file : files) {
    const std::vector<ReplicaHint> hints = HintsFor(file.file, rules.workers);
    const std::string host = hints.empty() ? "" : hints.front().host;
    packers.try_emplace(host, rules, &packs).first->second.Add(std::move(file));
  }
  for (auto& [host, packer] : packers) packer.Flush();
  for (Pack& pack : packs) pack.hints = HintsFor(pack.files.front().file, rules.workers);
  return packs;
}

int64_t LeastPackBytes(const Uri& table, const DataFile& file) {
  return MostEncodedBytes(table, *file.folder) + MostEncodedBytes(file) + kEncodedSliceBytes;
}

}  // namespace scantoken::files
