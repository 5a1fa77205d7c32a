#include "tests/interop/ipc_file.h"

#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/ipc/writer.h>

#include <memory>

struct ipc_file {
  std::shared_ptr<arrow::Schema> schema;
  std::shared_ptr<arrow::io::OutputStream> sink;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> writer;
};

namespace {

void Check(const arrow::Status& status) {
  if (!status.ok()) status.Abort();
}

}  // namespace

ipc_file* ipc_file_open(const char* path, ArrowSchema* schema) {
  auto file = std::make_unique<ipc_file>();
  file->schema = arrow::ImportSchema(schema).ValueOrDie();
  file->sink = arrow::io::FileOutputStream::Open(path).ValueOrDie();
  file->writer = arrow::ipc::MakeStreamWriter(file->sink, file->schema).ValueOrDie();
  return file.release();
}

void ipc_file_write(ipc_file* file, ArrowArray* batch) {
  const auto rows = arrow::ImportRecordBatch(batch, file->schema).ValueOrDie();
  Check(file->writer->WriteRecordBatch(*rows));
}

void ipc_file_close(ipc_file* file) {
  Check(file->writer->Close());
  Check(file->sink->Close());
  delete file;
}
