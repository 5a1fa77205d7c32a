#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/writer.h>

#include <exception>

#include "cli/output/sink.h"

namespace scantoken::cli {
namespace {

/// Lets Arrow's writers write to a Destination, without our exceptions passing through them.
class DestinationStream : public arrow::io::OutputStream {
 public:
  explicit DestinationStream(Destination& out) : out_(out) {}

  arrow::Status Write(const void* data, int64_t size) override {
    position_ += size;
    const int64_t skipped = std::min(size, bytes_ahead_);
    bytes_ahead_ -= skipped;
    try {
      if (!closed_)
        out_.Write(std::string_view(static_cast<const char*>(data), size).substr(skipped));
    } catch (const std::exception&) {
      failure_ = std::current_exception();
      closed_ = true;
      return arrow::Status::IOError("the output failed");
    }
    return arrow::Status::OK();
  }

  /// Later writes are dropped.
  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }
  [[nodiscard]] bool closed() const override { return closed_; }
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }

  /// Writes now the bytes that the next write is known to begin with.
  void WriteAhead(std::string_view bytes) {
    out_.Write(bytes);
    bytes_ahead_ = static_cast<int64_t>(bytes.size());
  }

  /// Throws what a writer's status stands for.
  void Verify(const arrow::Status& status) const {
    if (failure_) std::rethrow_exception(failure_);
    Check(status, "cannot write the output");
  }

 private:
  Destination& out_;
  int64_t position_ = 0;
  int64_t bytes_ahead_ = 0;
  bool closed_ = false;
  std::exception_ptr failure_;
};

class ArrowSink : public Sink {
 public:
  ArrowSink(const SchemaPtr& schema, Destination& out)
      : stream_(out),
        writer_(Check(arrow::ipc::MakeStreamWriter(&stream_, schema), "cannot write Arrow")) {}

  void Write(const Chunk& chunk) override {
    stream_.Verify(writer_->WriteRecordBatch(*chunk.batch));
    // Readers accept a stream that just stops between messages. With the marker that begins every
    // message sent early, ours never does, even if this process is killed.
    stream_.WriteAhead("\xFF\xFF\xFF\xFF");
  }

  void Finish() override { stream_.Verify(writer_->Close()); }

 private:
  DestinationStream stream_;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> writer_;
};

class ParquetSink : public Sink {
 public:
  ParquetSink(const SchemaPtr& schema, int threads, Destination& out)
      : stream_(std::make_shared<DestinationStream>(out)) {
    if (schema->num_fields() == 0) {
      throw Failure(STK_UNSUPPORTED,
                    "Parquet cannot hold rows without columns; use --output count");
    }
    parquet::WriterProperties::Builder file;
    file.compression(parquet::Compression::SNAPPY)
        ->enable_write_page_index()
        ->enable_page_checksum();
    parquet::ArrowWriterProperties::Builder columns;
    columns.store_schema()->set_use_threads(threads > 1);
    auto writer = parquet::arrow::FileWriter::Open(*schema, arrow::default_memory_pool(), stream_,
                                                   file.build(), columns.build());
    stream_->Verify(writer.status());
    writer_ = std::move(writer).ValueUnsafe();
  }

  // The writer's destructor would add a footer to an unfinished file.
  ~ParquetSink() override { std::ignore = stream_->Close(); }

  void Write(const Chunk& chunk) override {
    constexpr int64_t kRowGroupBytes = int64_t{128} << 20;
    if (buffered_bytes_ >= kRowGroupBytes) {
      stream_->Verify(writer_->NewBufferedRowGroup());
      buffered_bytes_ = 0;
    }
    stream_->Verify(writer_->WriteRecordBatch(*chunk.batch));
    buffered_bytes_ += arrow::util::TotalBufferSize(*chunk.batch);
  }

  void Finish() override { stream_->Verify(writer_->Close()); }

 private:
  std::shared_ptr<DestinationStream> stream_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  int64_t buffered_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Sink> MakeArrowSink(const SchemaPtr& schema, Destination& out) {
  return std::make_unique<ArrowSink>(schema, out);
}

std::unique_ptr<Sink> MakeParquetSink(const SchemaPtr& schema, int threads, Destination& out) {
  return std::make_unique<ParquetSink>(schema, threads, out);
}

}  // namespace scantoken::cli
