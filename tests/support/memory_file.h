#pragma once

#include <cstring>
#include <string>
#include <utility>

#include "core/io/file_system.h"
#include "tests/support/check.h"

namespace scantoken::test {

/// Some bytes, as a file named /sample.parquet.
class MemoryFile final : public InputFile {
 public:
  MemoryFile(std::string bytes, bool remote)
      : bytes_(std::move(bytes)), info_{.size = std::ssize(bytes_)}, remote_(remote) {}

  [[nodiscard]] const Uri& uri() const override { return uri_; }
  [[nodiscard]] const FileInfo& info() const override { return info_; }
  [[nodiscard]] bool is_remote() const override { return remote_; }
  Status ReadAt(int64_t offset, std::span<uint8_t> out) const override {
    STK_TRY(CheckRange({offset, std::ssize(out)}));
    if (!out.empty()) std::memcpy(out.data(), bytes_.data() + offset, out.size());
    return Status::OK();
  }
  Status CheckUnchanged() const override { return Status::OK(); }

 private:
  std::string bytes_;
  Uri uri_ = Ok(Uri::Parse("/sample.parquet"));
  FileInfo info_;
  bool remote_;
};

}  // namespace scantoken::test
