#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "core/source/environment.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {

/// A temporary folder that a client takes for all of the disk. The folder is the client's one
/// allowed root and there is no S3, so a mutated URI reaches nothing else. Paths in it are the same
/// in every run.
class Sandbox {
 public:
  Sandbox();

  [[nodiscard]] const Context& context() const { return context_; }
  /// Where `path`, as the client names it, really is. Its folder is made.
  [[nodiscard]] std::string RealPath(const std::string& path) const;
  /// Replaces a file until the next Restore.
  void Replace(const std::string& path, std::string_view bytes);
  /// The files that the client has opened since the last Restore.
  [[nodiscard]] const std::set<std::string>& opened() const;

  /// Makes what is there now the state that Restore returns to.
  void Keep();
  void Restore();

 private:
  class Disk;
  TempDir folder_;
  TempDir kept_;
  std::shared_ptr<Disk> disk_;
  Context context_;
};

}  // namespace scantoken::test
