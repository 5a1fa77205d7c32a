#pragma once

#include <string>
#include <string_view>

#include "core/io/file_system.h"

namespace scantoken {

/// All of a small file.
Result<std::string> ReadFile(FileSystem& fs, const Uri& uri);

/// Makes a folder and any missing parents, durably. One that exists is fine.
Status MakeDirectories(FileSystem& fs, const Uri& uri);

/// Creates, writes and syncs a file with a fresh name. The caller syncs its folder.
Status WriteNewFile(FileSystem& fs, const Uri& uri, std::string_view bytes);

/// Create-if-absent: `uri` appears whole and durable, or not at all. ALREADY_EXISTS if it is
/// taken; OUTCOME_UNKNOWN for a failure once the name may be visible. A crash can leave a file
/// named `.tmp-*` beside it.
Status PublishFile(FileSystem& fs, const Uri& uri, std::string_view bytes);

/// Atomically and durably replaces `uri`, or creates it.
Status ReplaceFile(FileSystem& fs, const Uri& uri, std::string_view bytes);

/// Removes a file, or a folder and all below it, without following links. An absent one is fine.
Status RemoveTree(FileSystem& fs, const Uri& uri);

}  // namespace scantoken
