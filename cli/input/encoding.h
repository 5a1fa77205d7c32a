#pragma once

#include <iconv.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scantoken::cli {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// The kind of UTF-16 or UTF-32 that a file's first bytes show, by a mark or by their zeros.
std::optional<std::string> WideEncodingOf(std::string_view start);

/// Converts a file to UTF-8, block by block.
class Transcoder {
 public:
  /// `name` is the file's, and `advice` is for text that is not in the encoding.
  Transcoder(std::string encoding, std::string name, const char* advice);
  Transcoder(const Transcoder&) = delete;
  ~Transcoder();

  std::string Convert(std::string_view block);
  /// Throws if the file ended inside a character.
  void Finish() const;

 private:
  [[noreturn]] void Refuse() const;

  std::string encoding_;
  std::string name_;
  const char* advice_;
  iconv_t converter_;
  std::string pending_;
  int64_t line_ = 1;
};

}  // namespace scantoken::cli
