#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/tablets/write/shelf.h"

namespace scantoken::tablets {

/// Writes rows whose keys strictly ascend as a run of data files, on every node of a shelf.
class RunWriter {
 public:
  /// `columns` are the ids of the batches' columns, ascending.
  RunWriter(const Shelf& shelf, std::vector<uint32_t> columns);
  ~RunWriter();

  Status Append(const BatchPtr& rows, const KeyList& keys);
  /// The files are synced, though not yet their folders.
  Result<Run> Finish();

 private:
  struct OpenFile;
  Status BeginFile();
  Status EndFile();

  const Shelf& shelf_;
  const std::vector<uint32_t> columns_;
  std::unique_ptr<OpenFile> open_;
  Run run_;
};

}  // namespace scantoken::tablets
