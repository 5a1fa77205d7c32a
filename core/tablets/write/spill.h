#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/tablets/read/merge.h"
#include "core/tablets/write/workspace.h"

namespace scantoken::tablets {

/// A temporary file of rows, sorted by tablet and then by key. It holds Arrow's own encoding, which
/// costs next to nothing to write and read, and no descriptor while it is being read.
class Spill {
 public:
  /// `workspace` must outlive it.
  static Result<std::unique_ptr<Spill>> Create(const Context& context, Workspace& workspace,
                                               const Uri& table, SchemaPtr schema);
  ~Spill();

  /// Tablets ascend from call to call.
  Status Append(uint32_t tablet, KeyedSource& rows);
  Status Finish();

  /// Ascending.
  [[nodiscard]] std::vector<uint32_t> Tablets() const;
  /// Nothing if the tablet has no rows here. Threads may read at once.
  [[nodiscard]] std::optional<MergeInput> Read(uint32_t tablet) const;

 private:
  class Reader;
  /// One batch: an Arrow IPC message, then the offsets and the bytes of its keys.
  struct Block {
    uint32_t tablet;
    int64_t offset;
    int64_t message_bytes;
    int64_t size;
    uint64_t checksum;
  };

  Spill(Context context, Workspace& workspace, Uri uri, SchemaPtr schema);
  Result<KeyedBatch> Load(const Block& block) const;

  const Context context_;
  Workspace& workspace_;
  const Uri uri_;
  const SchemaPtr schema_;
  std::unique_ptr<OutputFile> output_;
  std::vector<Block> blocks_;
  int64_t size_ = 0;
};

}  // namespace scantoken::tablets
