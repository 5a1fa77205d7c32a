#include "cli/input/data_file.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cli/failure.h"
#include "cli/input/encoding.h"
#include "cli/signals.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

constexpr size_t kBlockBytes = 1 << 20;

std::string ExtensionOf(const std::string& path) {
  std::vector<std::string> parts = SplitAt(Lowercase(path.substr(path.rfind('/') + 1)), '.');
  if (parts.size() > 1 && (parts.back() == "gz" || parts.back() == "zst")) parts.pop_back();
  return parts.size() > 1 ? parts.back() : "";
}

}  // namespace

DataFile::TemporaryPath::~TemporaryPath() {
  if (!path.empty()) unlink(path.c_str());
}

DataFile::DataFile(const std::string& path, const std::optional<std::string>& format,
                   const std::optional<std::string>& encoding)
    : path_(path), name_(InputName(path)), extension_(format.value_or(ExtensionOf(path))) {
  if (path.find("://") != path.npos || IsFolder(path)) return;
  file_ = OpenForReading(path);
  struct stat status = {};
  if (fstat(file_.get(), &status) != 0) throw SystemFailure("open", name_);
  size_ = status.st_size;
  was_piped_ = path == "-" || path.starts_with("/dev/") || !S_ISREG(status.st_mode);
  if (was_piped_) {
    Replace([&]() -> std::optional<std::string> {
      std::string block(64 << 10, '\0');
      block.resize(ReadSome(file_.get(), block.data(), block.size(), name_));
      return block.empty() ? std::nullopt : std::optional(block);
    });
  }
  Decompress();
  if (const auto kind = format == "csv" || format == "jsonl" ? std::nullopt : BinaryKind()) {
    kind_ = *kind;
    return;
  }
  if (const auto from = encoding ? encoding : DetectEncoding()) Transcode(*from);
  CheckEnd();
  kind_ = TextKind();
}

std::string DataFile::Read(int64_t offset, size_t size) const {
  std::string block(std::clamp<int64_t>(size_ - offset, 0, static_cast<int64_t>(size)), '\0');
  if (lseek(file_.get(), offset, SEEK_SET) < 0) throw SystemFailure("read", name_);
  for (size_t done = 0; done < block.size();) {
    const size_t count = ReadSome(file_.get(), &block[done], block.size() - done, name_);
    if (count == 0) throw Failure(STK_IO, name_ + " was cut short while it was being read");
    done += count;
  }
  return block;
}

void DataFile::Replace(const std::function<std::optional<std::string>()>& next) {
  const char* folder = std::getenv("TMPDIR");
  std::string pattern = folder != nullptr && *folder != '\0' ? folder : "/tmp";
  pattern += "/scantoken-input-XXXXXX";
  Descriptor file(mkstemp(pattern.data()));
  if (file.get() < 0) throw SystemFailure("create", pattern);
  TemporaryPath copy{pattern};
  int64_t size = 0;
  while (const auto block = next()) {
    WriteAll(file.get(), *block, copy.path);
    size += static_cast<int64_t>(block->size());
  }
  std::swap(copy_.path, copy.path);
  file_ = std::move(file);
  size_ = size;
}

void DataFile::Decompress() {
  const std::string magic = Read(0, 4);
  const bool is_gzip = magic.starts_with("\x1F\x8B");
  if (!is_gzip && magic != "\x28\xB5\x2F\xFD") return;
  const std::string doing = "cannot decompress " + name_;
  const auto codec = Check(
      arrow::util::Codec::Create(is_gzip ? arrow::Compression::GZIP : arrow::Compression::ZSTD),
      doing);
  const auto stream = Check(arrow::io::CompressedInputStream::Make(
                                codec.get(), Check(arrow::io::ReadableFile::Open(path()), doing)),
                            doing);
  Replace([&]() -> std::optional<std::string> {
    const auto block = stream->Read(kBlockBytes);
    if (!block.ok()) throw Failure(STK_INVALID_ARGUMENT, doing + ": " + block.status().message());
    return (*block)->size() == 0 ? std::nullopt : std::optional((*block)->ToString());
  });
}

std::optional<DataFile::Kind> DataFile::BinaryKind() const {
  using std::string_view_literals::operator""sv;
  const std::string head = Read(0, 8);
  const std::string tail = Read(std::max<int64_t>(size_ - 4, 0), 4);
  if (head == "ARROW1\0\0"sv) return Kind::kArrowFile;
  if (head.starts_with("\xFF\xFF\xFF\xFF")) return Kind::kArrowStream;
  // Text may begin with the letters of a magic number, as a column named ORCID does.
  if (head.starts_with("PAR1") && (tail == "PAR1" || head[4] == '\x15')) return Kind::kTable;
  if (head.starts_with("ORC") && tail.starts_with("ORC") && size_ > 8) return Kind::kTable;
  if (extension_ == "parquet" || extension_ == "orc") return Kind::kTable;
  if (extension_ == "arrow") return Kind::kArrowStream;
  if (head.starts_with("PK\x03\x04") || head.starts_with("\xD0\xCF\x11\xE0")) {
    throw Failure(STK_UNSUPPORTED,
                  name_ + " is a spreadsheet or a ZIP archive; save it as CSV, or unpack it");
  }
  return std::nullopt;
}

std::optional<std::string> DataFile::DetectEncoding() const {
  if (auto wide = WideEncodingOf(Read(0, 512))) return wide;
  bool has_utf8 = false;
  bool has_other = false;
  for (int64_t offset = 0; offset < size_;) {
    std::string block = Read(offset, kBlockBytes);
    // End before a character that may go on in the next block.
    if (block.size() == kBlockBytes) {
      size_t end = block.size() - 1;
      while (end > block.size() - 4 && (block[end] & 0xC0) == 0x80) --end;
      block.resize(end);
    }
    offset += static_cast<int64_t>(block.size());
    for (std::string_view rest = block; !(rest = rest.substr(AsciiPrefix(rest))).empty();) {
      char32_t code = 0;
      const size_t size = DecodeUtf8(rest, &code);
      (size == 0 ? has_other : has_utf8) = true;
      rest.remove_prefix(std::max<size_t>(size, 1));
    }
  }
  if (!has_other) return std::nullopt;
  if (Read(0, 512).find('\0') != std::string::npos) {
    throw Failure(STK_INVALID_ARGUMENT, name_ + " is neither text nor Parquet, ORC or Arrow data");
  }
  // A mix is damaged UTF-8, which converting from UTF-8 then reports by line.
  if (has_utf8) return "UTF-8";
  Note(name_ + " is not UTF-8, so it is read as Windows-1252; --encoding names another");
  return "WINDOWS-1252";
}

void DataFile::Transcode(const std::string& encoding) {
  Transcoder transcoder(encoding, name_, "name its encoding with --encoding");
  int64_t offset = 0;
  Replace([&]() -> std::optional<std::string> {
    const std::string block = Read(offset, kBlockBytes);
    offset += static_cast<int64_t>(block.size());
    return block.empty() ? std::nullopt : std::optional(transcoder.Convert(block));
  });
  transcoder.Finish();
}

void DataFile::CheckEnd() {
  const std::string last = Read(std::max<int64_t>(size_ - 1, 0), 1);
  if (last == "\x1A") --size_;  // How DOS marks the end.
  if (last.starts_with('\0')) {
    throw Failure(
        STK_INVALID_ARGUMENT,
        name_ + " ends in zero bytes, as a file does that was cut short; copy or export it again");
  }
}

DataFile::Kind DataFile::TextKind() const {
  if (extension_ == "csv" || extension_ == "tsv") return Kind::kCsv;
  if (extension_ == "jsonl" || extension_ == "ndjson" || extension_ == "json") return Kind::kJson;
  TextWindow window(*this);
  window.Extend();
  std::string_view start = Trimmed(window.text());
  if (start.starts_with('[')) start = Trimmed(start.substr(1));
  return start.starts_with('{') ? Kind::kJson : Kind::kCsv;
}

TextWindow::TextWindow(const DataFile& file) : file_(file) {
  while (file.Read(offset_, kByteOrderMark.size()) == kByteOrderMark) {
    offset_ += kByteOrderMark.size();
  }
}

double TextWindow::fraction_read() const {
  return static_cast<double>(offset_ - static_cast<int64_t>(text().size())) /
         static_cast<double>(std::max<int64_t>(file_.size(), 1));
}

void TextWindow::Extend() {
  constexpr size_t kLongestRow = size_t{256} << 20;
  if (text().size() >= kLongestRow) {
    throw Failure(STK_LIMIT_EXCEEDED, file_.name() + ", line " + std::to_string(line_) +
                                          ": the row is over 256 MiB; is a quote left open?");
  }
  buffer_.erase(0, std::exchange(start_, 0));
  const std::string block = file_.Read(offset_, std::max(kBlockBytes, buffer_.size()));
  buffer_ += block;
  offset_ += static_cast<int64_t>(block.size());
  reaches_end_ = offset_ >= file_.size();
}

int64_t CountLineBreaks(std::string_view text) {
  int64_t breaks = 0;
  char previous = '\0';
  for (const char c : text) {
    breaks += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
    previous = c;
  }
  return breaks;
}

}  // namespace scantoken::cli
