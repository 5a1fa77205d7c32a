#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/files/work.h"
#include "core/token/flat.h"

namespace scantoken::fb::files {
struct Columns;
}

namespace scantoken::files {

Result<std::string> EncodeWork(const Uri& table, const WorkColumns& columns,
                               const std::vector<FileWork>& files);
/// Checks all of untrusted `bytes`. A failure is for the caller to Blame on its own input.
Result<Work> DecodeWork(const Uri& table, const std::string& bytes);
/// The work of a token, checked against the rest of it. Failures are INVALID_TOKEN.
Result<Work> WorkOf(const Part& part);

Result<flatbuffers::Offset<fb::files::Columns>> EncodeColumns(FlatBuilder& builder,
                                                              const WorkColumns& columns);
Result<WorkColumns> DecodeColumns(const fb::files::Columns* columns);

/// The most that each of these adds to the encoded size. A file's excludes its slices.
int64_t MostEncodedBytes(const Uri& table, const Folder& folder);
int64_t MostEncodedBytes(const DataFile& file);
inline constexpr int64_t kEncodedSliceBytes = 32;

}  // namespace scantoken::files
