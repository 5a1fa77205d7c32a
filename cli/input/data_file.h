#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "cli/files.h"

namespace scantoken::cli {

/// A file of rows to load, which can be read any number of times. One that is piped in, compressed
/// or not in UTF-8 is first copied to a temporary file that is none of these.
class DataFile {
 public:
  /// kTable is anything that the library scans: Parquet, ORC, a folder or a URI.
  enum class Kind : uint8_t { kTable, kArrowFile, kArrowStream, kCsv, kJson };

  /// `format` and `encoding` are detected when absent.
  DataFile(const std::string& path, const std::optional<std::string>& format,
           const std::optional<std::string>& encoding);

  [[nodiscard]] Kind kind() const { return kind_; }
  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& path() const { return copy_.path.empty() ? path_ : copy_.path; }
  /// Whether opening it again would not give the same rows.
  [[nodiscard]] bool was_piped() const { return was_piped_; }
  [[nodiscard]] int64_t size() const { return size_; }
  /// Shorter only at the end.
  [[nodiscard]] std::string Read(int64_t offset, size_t size) const;

 private:
  struct TemporaryPath {
    ~TemporaryPath();
    std::string path;
  };

  /// Goes on with a copy made of the blocks that `next` gives, up to the first absent one.
  void Replace(const std::function<std::optional<std::string>()>& next);
  void Decompress();
  [[nodiscard]] std::optional<Kind> BinaryKind() const;
  [[nodiscard]] std::optional<std::string> DetectEncoding() const;
  void Transcode(const std::string& encoding);
  void CheckEnd();
  [[nodiscard]] Kind TextKind() const;

  std::string path_;
  std::string name_;
  std::string extension_;
  TemporaryPath copy_;
  Descriptor file_;
  int64_t size_ = 0;
  bool was_piped_ = false;
  Kind kind_ = Kind::kTable;
};

/// The unread part of a text file, as far as it is in memory.
class TextWindow {
 public:
  explicit TextWindow(const DataFile& file);

  /// Valid until Extend.
  [[nodiscard]] std::string_view text() const { return std::string_view(buffer_).substr(start_); }
  [[nodiscard]] bool reaches_end() const { return reaches_end_; }
  [[nodiscard]] int64_t line() const { return line_; }
  [[nodiscard]] double fraction_read() const;

  /// Brings in more. Throws if one row would take unreasonable memory.
  void Extend();
  void Consume(size_t size, int64_t lines) {
    start_ += size;
    line_ += lines;
  }

 private:
  const DataFile& file_;
  std::string buffer_;
  size_t start_ = 0;
  int64_t offset_ = 0;
  int64_t line_ = 1;
  bool reaches_end_ = false;
};

/// LF, CRLF and a lone CR each count once.
int64_t CountLineBreaks(std::string_view text);

}  // namespace scantoken::cli
