#include "capi/arrow_bridge.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/concatenate.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>

#include "capi/guard.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/source/conform.h"
#include "core/source/output.h"

namespace scantoken::capi {
namespace {

Status BlameCaller(const Status& status) {
  return Blame(status, Code::kInvalidArgument, "bad Arrow data");
}

/// Arrow would call a deep type invalid, and take its time over a wide one.
Status CheckLimits(const ArrowSchema* schema, int depth) {
  if (schema == nullptr || schema->release == nullptr || schema->children == nullptr) {
    return Status::OK();
  }
  if (depth == 1) STK_TRY(kColumnLimit.Check(schema->n_children));
  for (int64_t i = 0; i < schema->n_children; ++i) {
    STK_TRY(kTypeDepthLimit.Check(depth + 1));
    STK_TRY(CheckLimits(schema->children[i], depth + 1));
  }
  return Status::OK();
}

/// In its plain type, and sharing no memory with `column`.
Result<ArrayPtr> CopyColumn(const ArrayPtr& column, arrow::MemoryPool* pool) {
  STK_ASSIGN(const TypePtr type, PlainType(column->type()));
  STK_ASSIGN(const ArrayPtr plain, Conform(column, type, pool));
  return arrow::Concatenate({plain}, pool);
}

}  // namespace

Status ExportColumns(const arrow::Schema& schema, ArrowSchema* out) {
  return arrow::ExportSchema(schema, out);
}

Status ExportOutputSchema(const ReadSpec& spec, ArrowSchema* out) {
  return arrow::ExportSchema(*OutputSchema(*spec.projection, spec.settings), out);
}

Status ExportBatch(const arrow::RecordBatch& batch, ArrowArray* out) {
  return arrow::ExportRecordBatch(batch, out);
}

Result<SchemaPtr> ImportSchema(ArrowSchema* schema) {
  STK_TRY(CheckLimits(schema, 1));
  auto imported = arrow::ImportSchema(schema);
  STK_TRY(BlameCaller(imported.status()));
  return imported;
}

Result<ArrayPtr> ImportArray(ArrowSchema* schema, ArrowArray* array) {
  STK_REQUIRE(schema);
  STK_REQUIRE(array);
  STK_TRY(CheckLimits(schema, 1));
  auto imported = arrow::ImportArray(array, schema);
  STK_TRY(BlameCaller(imported.status()));
  STK_TRY(BlameCaller((*imported)->ValidateFull()));
  return imported;
}

Result<BatchPtr> ImportBatch(ArrowSchema* schema, ArrowArray* array, arrow::MemoryPool* pool) {
  STK_ASSIGN(const ArrayPtr rows, ImportArray(schema, array));
  if (rows->type_id() != arrow::Type::STRUCT || rows->null_count() != 0) {
    return Error(Code::kInvalidArgument, "a batch must be a struct array without null rows");
  }
  arrow::FieldVector fields = rows->type()->fields();
  arrow::ArrayVector columns = static_cast<const arrow::StructArray&>(*rows).fields();
  for (size_t i = 0; i < columns.size(); ++i) {
    const Status copied = CopyColumn(columns[i], pool).Value(&columns[i]);
    if (!copied.ok()) return Annotate(copied, "column " + Quote(fields[i]->name()));
    fields[i] = arrow::field(fields[i]->name(), columns[i]->type());
  }
  return arrow::RecordBatch::Make(arrow::schema(std::move(fields)), rows->length(),
                                  std::move(columns));
}

}  // namespace scantoken::capi
