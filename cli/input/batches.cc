#include "cli/input/batches.h"

#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>

#include "cli/signals.h"

namespace scantoken::cli {
namespace {

Batches ScanTable(const stk_client* client, const DataFile& file) {
  Request request{{file.path()}, {}};
  const std::shared_ptr<stk_scan> scan = Plan(OpenTable(client, request).get(), {}, nullptr);
  const SchemaPtr schema = MakeSchema(stk_scan_schema, scan.get());
  auto next = [client, scan, schema, scanner = std::shared_ptr<stk_scanner>(),
               begun = size_t{0}]() mutable -> BatchPtr {
    while (true) {
      ArrowArray batch{};
      if (scanner) Call(stk_scanner_next, scanner.get(), 0, &batch);
      if (batch.release != nullptr) {
        return Check(arrow::ImportRecordBatch(&batch, schema), "cannot take a batch");
      }
      if (begun == stk_scan_token_count(scan.get())) return nullptr;
      const auto token = Make<stk_token>(stk_scan_token, scan.get(), begun++);
      scanner = Make<stk_scanner>(stk_scanner_open, client, token.get(), SignalCancel());
    }
  };
  return {schema, std::move(next), stk_scan_estimated_rows(scan.get())};
}

/// The library knows only the temporary copy of a file that was piped in.
template <typename Body>
auto UnderItsOwnName(const DataFile& file, const Body& body) {
  try {
    return body();
  } catch (const Failure& failure) {
    std::string message = failure.what();
    const size_t at = file.path() == file.name() ? message.npos : message.find(file.path());
    if (at == message.npos) throw;
    throw Failure(failure.status(), message.replace(at, file.path().size(), file.name()));
  }
}

template <typename T>
T Intact(arrow::Result<T> result, const DataFile& file) {
  if (result.ok()) return std::move(result).ValueUnsafe();
  throw Failure(STK_CORRUPT,
                file.name() + " is not whole Arrow data: " + result.status().message());
}

/// Arrow's IPC reader trusts the offsets in what it reads.
BatchPtr Validated(BatchPtr batch, const DataFile& file) {
  const arrow::Status status = batch ? batch->ValidateFull() : arrow::Status::OK();
  return Intact(status.ok() ? arrow::Result(std::move(batch)) : status, file);
}

/// Arrow's reader takes a stream that stops between batches for whole, and looks no further than
/// its end. The read that found no batch went from `start` to `end`.
void CheckStreamEnd(const DataFile& file, int64_t start, int64_t end) {
  constexpr std::string_view kMarker("\xFF\xFF\xFF\xFF\0\0\0\0", 8);
  if (end - start < std::ssize(kMarker) ||
      file.Read(end - std::ssize(kMarker), kMarker.size()) != kMarker) {
    throw Failure(STK_CORRUPT,
                  file.name() + " is not whole Arrow data: it lacks the marker that ends a stream");
  }
  if (end < file.size()) {
    throw Failure(
        STK_CORRUPT,
        file.name() +
            " goes on after its Arrow stream ends; give each stream as a file of its own");
  }
}

}  // namespace

Batches OpenBatches(const stk_client* client, const DataFile& file) {
  if (file.kind() == DataFile::Kind::kTable) {
    Batches batches = UnderItsOwnName(file, [&] { return ScanTable(client, file); });
    batches.next = [&file, next = std::move(batches.next)] { return UnderItsOwnName(file, next); };
    return batches;
  }
  const auto input = Check(arrow::io::ReadableFile::Open(file.path()), file.name());
  if (file.kind() == DataFile::Kind::kArrowStream) {
    const auto reader = Intact(arrow::ipc::RecordBatchStreamReader::Open(input), file);
    return {reader->schema(), [reader, input, &file] {
              const int64_t start = Check(input->Tell(), file.name());
              BatchPtr batch = Validated(Intact(reader->Next(), file), file);
              if (!batch) CheckStreamEnd(file, start, Check(input->Tell(), file.name()));
              return batch;
            }};
  }
  const auto reader = Intact(arrow::ipc::RecordBatchFileReader::Open(input), file);
  return {reader->schema(), [reader, &file, index = 0]() mutable -> BatchPtr {
            if (index == reader->num_record_batches()) return nullptr;
            return Validated(Intact(reader->ReadRecordBatch(index++), file), file);
          }};
}

}  // namespace scantoken::cli
