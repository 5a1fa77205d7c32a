#pragma once

#include <memory>
#include <string>

#include "tests/support/query.h"

namespace scantoken::test {

Result<std::shared_ptr<Stream>> OpenStream(const std::string& path, const Options& options = {},
                                           const std::string& filter = "",
                                           const Context& context = NewContext());

/// A stream and a consumer's place in it, which is at first the initial offset.
struct Feed {
  explicit Feed(const std::string& path, const Options& options = {},
                const std::string& filter = "", Context with = NewContext());

  [[nodiscard]] Result<std::string> Next(const Options& limits = {}) const;
  [[nodiscard]] Result<Tokens> Plan(const std::string& start, const std::string& end) const;
  /// The tokens, or the rows, up to the next offset, which becomes the consumer's place.
  Tokens StepTokens(const Options& limits = {});
  Rows Step(const Options& limits = {});
  void Commit() const;

  Context context;
  std::shared_ptr<Stream> stream;
  std::string offset;
};

}  // namespace scantoken::test
