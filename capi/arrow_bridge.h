#pragma once

#include <scantoken/scantoken.h>

#include "core/source/scan_config.h"

namespace scantoken::capi {

/// Releases a struct that the caller handed over, unless an import took it first.
template <typename Struct>
class Releaser {
 public:
  explicit Releaser(Struct* handed_over) : struct_(handed_over) {}
  Releaser(const Releaser&) = delete;
  Releaser& operator=(const Releaser&) = delete;
  ~Releaser() {
    if (struct_ != nullptr && struct_->release != nullptr) struct_->release(struct_);
  }

 private:
  Struct* struct_;
};

Status ExportColumns(const arrow::Schema& schema, ArrowSchema* out);
/// The schema of the batches that `spec` gives.
Status ExportOutputSchema(const ReadSpec& spec, ArrowSchema* out);
Status ExportBatch(const arrow::RecordBatch& batch, ArrowArray* out);

Result<SchemaPtr> ImportSchema(ArrowSchema* schema);
/// These check the data in full, since it comes from outside.
Result<ArrayPtr> ImportArray(ArrowSchema* schema, ArrowArray* array);
/// Copies the rows, so that the caller's memory and release callbacks are done with at once.
Result<BatchPtr> ImportBatch(ArrowSchema* schema, ArrowArray* array, arrow::MemoryPool* pool);

}  // namespace scantoken::capi
