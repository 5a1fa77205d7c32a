#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/tablets/changes/pieces.h"
#include "core/tablets/plan/scope.h"

namespace scantoken::tablets {

/// The versions from `first` to `last`, both included.
struct VersionRun {
  int64_t first = 0;
  int64_t last = 0;
};

/// The work of reading what some versions did within a scope, by version and then by key.
struct ChangesWork {
  /// Without a hash schema it covers every bucket. Its ids include those of the change columns.
  Scope scope;
  /// Ascending, and at least one. Any version in between has nothing for this work.
  std::vector<VersionRun> versions;
  /// These two are of the first version, and `to` is of the last: see Stretch.
  bool is_snapshot = false;
  Cut from;
  std::optional<Cut> to;
  /// In the first version the rows below this key have been read, and so has its removed row if
  /// `resumes_at_new_row`.
  std::string resume_key;
  bool resumes_at_new_row = false;

  /// Whether the work of `part` is of this kind, sound or not.
  static bool IsIn(const Part& part);
  /// Failures are INVALID_TOKEN.
  static Result<ChangesWork> Decode(const Part& part);
  /// `part` with this as its work.
  Result<Part> Into(Part part) const;
  /// For Format::Inspect.
  [[nodiscard]] Json Inspect() const;

  [[nodiscard]] bool has_one_version() const { return versions[0].first == versions.back().last; }
  /// Leaves the work that comes after the first version. False if there is none.
  bool DropFirstVersion();
};

/// The first version of some work, opened.
struct OpenVersion {
  SnapshotPtr snapshot;
  std::vector<Piece> pieces;
  std::vector<Lane> lanes;
  KeySpace space;

  /// STALE if the table or a column is gone, and EXPIRED if the version is.
  static Result<OpenVersion> Open(const Context& context, const Part& part,
                                  const ChangesWork& work);
  /// What `lane` has left to read of each piece.
  Result<std::vector<Selection>> Select(const Context& context, const ChangesWork& work,
                                        const Lane& lane) const;
  /// The keys of the side that `lane` does not read, wherever it may need them.
  Result<std::vector<Selection>> SelectPartners(const Context& context, const ChangesWork& work,
                                                const Lane& lane) const;

 private:
  Result<std::vector<Selection>> SelectAll(const Context& context, bool is_new,
                                           const ReadRequest& request) const;
};

}  // namespace scantoken::tablets
