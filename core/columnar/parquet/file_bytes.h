#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/columnar/parquet/byte_buffer.h"
#include "core/io/file_system.h"
#include "core/source/counters.h"

namespace scantoken::pq {

/// Replaces the contents of `buffer` with `range` of `input`. `counters` may be null.
Status ReadCounted(const InputFile& input, ByteRange range, Counters* counters, ByteBuffer* buffer);

/// One reader's access to its file. Small ranges that lie close together are fetched as one.
class FileBytes {
 public:
  FileBytes(std::shared_ptr<InputFile> input, arrow::MemoryPool* pool, Counters* counters)
      : input_(std::move(input)), pool_(pool), counters_(counters) {}

  [[nodiscard]] const std::shared_ptr<InputFile>& input() const { return input_; }

  /// Names the ranges that may be asked for next, and forgets the earlier ones. Does no I/O.
  void Expect(std::vector<ByteRange> ranges);

 private:
  friend class Window;

  struct Block {
    ByteRange range;
    ByteBuffer buffer;
    bool fetched = false;
  };

  /// The expected block that holds all of `range`, or null.
  Result<const Block*> Fetch(ByteRange range);

  std::shared_ptr<InputFile> input_;
  arrow::MemoryPool* pool_;
  Counters* counters_;
  std::vector<Block> blocks_;
};

/// A buffered place in a file.
class Window {
 public:
  explicit Window(FileBytes* file) : file_(file), buffer_(file->pool_) {}

  /// At least `range`, and whatever is at hand after it. If that takes a read, the read goes on to
  /// `ahead`. The bytes last until the next call here or to FileBytes::Expect.
  Result<Bytes> Get(ByteRange range, int64_t ahead = 0);
  [[nodiscard]] bool Has(int64_t offset) const {
    return offset >= held_.offset && offset < held_.offset + held_.length;
  }

 private:
  FileBytes* file_;
  ByteBuffer buffer_;
  ByteRange held_;
};

}  // namespace scantoken::pq
