#include "core/io/arrow_io.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include <algorithm>
#include <atomic>

namespace scantoken {
namespace {

class ArrowFile final : public arrow::io::RandomAccessFile {
 public:
  ArrowFile(std::shared_ptr<InputFile> file, arrow::MemoryPool* pool, int64_t* bytes_read)
      : file_(std::move(file)), pool_(pool), bytes_read_(bytes_read) {}

  Status Close() override {
    closed_ = true;
    return Status::OK();
  }
  bool closed() const override { return closed_; }
  Result<int64_t> GetSize() override { return file_->info().size; }
  Result<int64_t> Tell() const override { return position_; }
  Status Seek(int64_t position) override {
    STK_TRY(file_->CheckRange({position, 0}));
    position_ = position;
    return Status::OK();
  }

  using arrow::io::RandomAccessFile::ReadAt;
  Result<int64_t> ReadAt(int64_t position, int64_t wanted, bool allow_short, void* out) override {
    STK_ASSIGN(const int64_t size, Available(position, wanted, allow_short));
    STK_TRY(file_->ReadAt(position, {static_cast<uint8_t*>(out), static_cast<size_t>(size)}));
    if (bytes_read_ != nullptr) std::atomic_ref(*bytes_read_) += size;
    return size;
  }
  Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t position, int64_t wanted,
                                                bool allow_short) override {
    STK_ASSIGN(const int64_t size, Available(position, wanted, allow_short));
    STK_ASSIGN(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(size, pool_));
    STK_TRY(ReadAt(position, size, allow_short, buffer->mutable_data()));
    return buffer;
  }
  Result<int64_t> Read(int64_t wanted, void* out) override {
    STK_ASSIGN(const int64_t size, ReadAt(position_, wanted, /*allow_short=*/true, out));
    position_ += size;
    return size;
  }
  Result<std::shared_ptr<arrow::Buffer>> Read(int64_t wanted) override {
    STK_ASSIGN(std::shared_ptr<arrow::Buffer> buffer,
               ReadAt(position_, wanted, /*allow_short=*/true));
    position_ += buffer->size();
    return buffer;
  }

 private:
  Result<int64_t> Available(int64_t position, int64_t wanted, bool allow_short) const {
    STK_TRY(file_->CheckRange({position, allow_short ? std::min<int64_t>(wanted, 0) : wanted}));
    return std::min(wanted, file_->info().size - position);
  }

  std::shared_ptr<InputFile> file_;
  arrow::MemoryPool* pool_;
  int64_t* bytes_read_;
  int64_t position_ = 0;
  bool closed_ = false;
};

class ArrowStream final : public arrow::io::OutputStream {
 public:
  explicit ArrowStream(OutputFile* file) : file_(file) {}

  Status Close() override {
    closed_ = true;
    return Status::OK();
  }
  bool closed() const override { return closed_; }
  Result<int64_t> Tell() const override { return position_; }
  using arrow::io::OutputStream::Write;
  Status Write(const void* data, int64_t size) override {
    STK_TRY(file_->Append({static_cast<const char*>(data), static_cast<size_t>(size)}));
    position_ += size;
    return Status::OK();
  }

 private:
  OutputFile* file_;
  int64_t position_ = 0;
  bool closed_ = false;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> AsArrowFile(std::shared_ptr<InputFile> file,
                                                         arrow::MemoryPool* pool,
                                                         int64_t* bytes_read) {
  return std::make_shared<ArrowFile>(std::move(file), pool, bytes_read);
}

std::shared_ptr<arrow::io::OutputStream> AsArrowStream(OutputFile* file) {
  return std::make_shared<ArrowStream>(file);
}

}  // namespace scantoken
