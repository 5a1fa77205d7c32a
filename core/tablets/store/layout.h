#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/source/environment.h"

namespace scantoken::tablets {

/// Where the parts of a table lie.
struct Layout {
  Uri table;

  [[nodiscard]] Uri metadata() const { return table.Child("_tablets"); }
  [[nodiscard]] Uri data() const { return table.Child("data"); }
  [[nodiscard]] Uri head() const { return metadata().Child("head"); }
  [[nodiscard]] Uri oldest() const { return metadata().Child("oldest"); }
  [[nodiscard]] Uri roots() const { return metadata().Child("roots"); }
  [[nodiscard]] Uri segments() const { return metadata().Child("segments"); }
  [[nodiscard]] Uri holds() const { return metadata().Child("holds"); }
  [[nodiscard]] Uri leases() const { return metadata().Child("leases"); }
  [[nodiscard]] Uri spills() const { return metadata().Child("spills"); }
  [[nodiscard]] Uri root(int64_t version) const;
};

/// The version of the root with this file name, if it is one.
std::optional<int64_t> RootVersion(std::string_view name);

/// Whether a stored name is safe as one segment of a path.
bool IsPlainName(std::string_view name);

/// `bytes` and then their checksum: the form of every metadata file but a segment.
std::string Seal(std::string bytes);
/// Nothing if the checksum is wrong.
std::optional<std::string> Unseal(std::string sealed);
/// CORRUPT if the checksum is wrong.
Result<std::string> ReadSealed(const Context& context, const Uri& uri);

/// CORRUPT, naming the file.
Status Damaged(const Uri& uri);
/// STALE, for a table that was dropped or made anew.
Status TableIsGone(const Uri& table);

inline bool IsNotFound(const Status& status) { return CodeOf(status) == Code::kNotFound; }
Result<bool> Exists(const Context& context, const Uri& uri);
/// An absent folder is empty, since copying a table may drop its empty folders.
Result<std::vector<FileInfo>> ListFolder(const Context& context, const Uri& folder);
/// Makes a folder of the table or of one of its nodes, unless the table is gone.
Status MakeFolder(const Context& context, const Uri& table, const Uri& folder);
/// Creates a file in such a folder, making the folder if need be.
Result<std::unique_ptr<OutputFile>> CreateFile(const Context& context, const Uri& table,
                                               const Uri& uri);

/// Publishing a version takes the table's lock shared. What must not happen between a publisher's
/// checks and its link takes it exclusively.
enum class LockMode : uint8_t { kShared, kExclusive };
Result<std::unique_ptr<FileLock>> LockTable(const Context& context, const Uri& table,
                                            LockMode mode);
/// Keeps expiry, repair and dropping from running at once. Taken before the table's lock.
Result<std::unique_ptr<FileLock>> LockUpkeep(const Context& context, const Uri& table);

}  // namespace scantoken::tablets
