#include "core/io/file_system.h"

#include <algorithm>

namespace scantoken {

void SortByName(std::vector<FileInfo>& entries) {
  std::sort(entries.begin(), entries.end(),
            [](const FileInfo& a, const FileInfo& b) { return a.name < b.name; });
}

Status InputFile::CheckRange(ByteRange range) const {
  if (range.offset >= 0 && range.length >= 0 && range.offset <= info().size - range.length) {
    return Status::OK();
  }
  return Error(Code::kCorrupt, uri().Display(), " has ", info().size, " bytes, but ", range.length,
               " are needed at offset ", range.offset);
}

Status InputFile::Changed() const {
  return Error(Code::kStale, uri().Display(), " changed while it was being read; plan again");
}

}  // namespace scantoken
