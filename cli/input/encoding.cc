#include "cli/input/encoding.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include "cli/failure.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

/// Whether the first four units of four bytes each have an ASCII character at `place`, and zeros.
bool HasWideAscii(std::string_view start, size_t place) {
  for (size_t i = 0; i < 16; ++i) {
    if (i >= start.size() || (i % 4 == place ? start[i] < '\t' : start[i] != '\0')) return false;
  }
  return true;
}

}  // namespace

std::optional<std::string> WideEncodingOf(std::string_view start) {
  using std::string_view_literals::operator""sv;
  if (start.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (start.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (start.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (start.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (HasWideAscii(start, 0)) return "UTF-32LE";
  if (HasWideAscii(start, 3)) return "UTF-32BE";
  start = start.substr(0, 512);
  std::array<size_t, 2> zeros = {0, 0};
  for (size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == '\0' ? 1 : 0;
  if (zeros[1] > start.size() / 4 && zeros[0] <= zeros[1] / 8) return "UTF-16LE";
  if (zeros[0] > start.size() / 4 && zeros[1] <= zeros[0] / 8) return "UTF-16BE";
  return std::nullopt;
}

Transcoder::Transcoder(std::string encoding, std::string name, const char* advice)
    : encoding_(std::move(encoding)),
      name_(std::move(name)),
      advice_(advice),
      converter_(iconv_open("UTF-8", encoding_.c_str())) {
  if (reinterpret_cast<intptr_t>(converter_) == -1) {
    throw UsageError("--encoding: " + Quoted(encoding_) + " is unknown; `iconv -l` lists them");
  }
}

Transcoder::~Transcoder() { iconv_close(converter_); }

std::string Transcoder::Convert(std::string_view block) {
  pending_ += block;
  std::string converted(pending_.size() * 4, '\0');
  char* in = pending_.data();
  size_t in_left = pending_.size();
  char* out = converted.data();
  size_t out_left = converted.size();
  const bool stopped = iconv(converter_, &in, &in_left, &out, &out_left) == static_cast<size_t>(-1);
  const bool damaged = stopped && errno == EILSEQ;
  converted.resize(converted.size() - out_left);
  line_ += std::count(converted.begin(), converted.end(), '\n');
  if (damaged) Refuse();
  pending_.erase(0, pending_.size() - in_left);
  return converted;
}

void Transcoder::Finish() const {
  if (!pending_.empty()) Refuse();
}

void Transcoder::Refuse() const {
  throw Failure(STK_INVALID_ARGUMENT, name_ + ", line " + std::to_string(line_) +
                                          ": the text is not " + encoding_ + "; " + advice_);
}

}  // namespace scantoken::cli
