#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/columnar/columnar_file.h"
#include "core/files/data_file.h"

namespace scantoken::files {

/// A file, stamped as it was when its footer was read.
struct FileFooter {
  DataFile file;
  std::shared_ptr<const ColumnarFile> columnar;
};

struct OpenFile {
  FileFooter footer;
  std::shared_ptr<InputFile> input;
};

/// A few files, so that a stray one does not hide the format, and is then refused by name.
inline constexpr size_t kFilesToSniff = 4;

/// Whether one of the first kFilesToSniff of `files` begins as a file of `kind` does.
Result<bool> LookLike(const Context& context, const FileKind& kind,
                      const std::vector<DataFile>& files);

/// Reads the footer of a listed file. STALE if the file is gone or is being written.
Result<FileFooter> ReadFooter(const Context& context, const FileKind& kind, const DataFile& file);

enum class TimeCheck : uint8_t { kUnlessRemapped, kNever };

/// Opens a file whose footer has been read before. STALE unless it is still the same file.
Result<OpenFile> ReopenFile(const Context& context, const FileKind& kind, const DataFile& file,
                            uint64_t footer_hash, TimeCheck time_check, Counters* counters);

/// The same, for the footer alone.
Result<FileFooter> RereadFooter(const Context& context, const FileKind& kind, const DataFile& file,
                                uint64_t footer_hash, TimeCheck time_check);

/// One footer for each distinct schema: the first that has it.
std::vector<const FileFooter*> WithDistinctSchemas(const std::vector<FileFooter>& footers);

}  // namespace scantoken::files
