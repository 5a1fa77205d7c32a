#include "tests/support/feed.h"

#include <utility>

namespace scantoken::test {

Result<std::shared_ptr<Stream>> OpenStream(const std::string& path, const Options& options,
                                           const std::string& filter, const Context& context) {
  STK_ASSIGN(const auto table, OpenTable(context, path, {}));
  STK_ASSIGN(const StreamConfig config, StreamConfig::Parse(options, Where(filter)));
  return table->NewStream(context, config);
}

Feed::Feed(const std::string& path, const Options& options, const std::string& filter, Context with)
    : context(std::move(with)),
      stream(Ok(OpenStream(path, options, filter, context))),
      offset(Ok(stream->InitialOffset(context))) {}

Result<std::string> Feed::Next(const Options& limits) const {
  return stream->NextOffset(context, offset, Ok(StepLimits::Parse(limits)));
}

Result<Tokens> Feed::Plan(const std::string& start, const std::string& end) const {
  STK_ASSIGN(const auto scan, stream->Plan(context, start, end));
  return TokensOf(*scan);
}

Tokens Feed::StepTokens(const Options& limits) {
  const std::string start = std::exchange(offset, Ok(Next(limits)));
  return Ok(Plan(start, offset));
}

Rows Feed::Step(const Options& limits) { return Ok(ReadTokens(StepTokens(limits), context)); }

void Feed::Commit() const { Ok(stream->Commit(context, offset)); }

}  // namespace scantoken::test
