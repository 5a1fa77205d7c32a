// The commands that print tokens, or what is in them.
#include <functional>

#include "cli/commands/commands.h"
#include "cli/destination.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/token_file.h"

namespace scantoken::cli {
namespace {

/// Prints nothing unless every token succeeds, so that part of a plan is never taken for all.
void MapTokens(const Request& request, const std::function<std::string(const stk_token*)>& map) {
  const std::vector<TokenLine> tokens = ReadTokens(request);
  Progress progress("working");
  std::string text;
  for (const TokenLine& line : tokens) {
    try {
      text += map(line.token.get());
    } catch (const Failure& failure) {
      throw failure.At(line.place);
    }
    progress.AddFraction(1.0 / static_cast<double>(tokens.size()));
  }
  progress.Stop();
  Print(text);
}

}  // namespace

void RunPlan(Request& request) {
  Progress progress("planning");
  const auto client = OpenClient(request.settings);
  const auto filter = TakeFilter(request.settings);
  const auto table = OpenTable(client.get(), request);
  const auto scan = Plan(table.get(), request.settings, filter.get());
  std::string text;
  for (size_t i = 0; i < stk_scan_token_count(scan.get()); ++i) {
    text += TokenText(Make<stk_token>(stk_scan_token, scan.get(), i).get());
  }
  progress.Stop();
  Print(text);
}

void RunInspect(Request& request) {
  OpenClient(request.settings);
  request.settings.RefuseRest();
  MapTokens(request,
            [](const stk_token* token) { return JsonLine(MakeText(stk_token_inspect, token)); });
}

void RunSplit(Request& request) {
  const auto client = OpenClient(request.settings);
  if (request.settings.Has("parts") == request.settings.Has("size")) {
    throw UsageError("split needs either --parts N or --size SIZE");
  }
  Settings(request.settings).TakeInteger("parts", 1);
  const Settings how = request.settings.Take({"parts", "size"});
  request.settings.RefuseRest();
  MapTokens(request, [&](const stk_token* token) {
    std::string text;
    for (const auto& part : Split(client.get(), token, how, SignalCancel())) {
      text += TokenText(part.get());
    }
    return text;
  });
}

void RunNarrow(Request& request) {
  const auto client = OpenClient(request.settings);
  const auto filter = TakeFilter(request.settings);
  if (!filter) throw UsageError("narrow needs --where FILTER");
  request.settings.RefuseRest();
  MapTokens(request, [&](const stk_token* token) {
    const auto narrowed =
        Make<stk_token>(stk_token_narrow, client.get(), token, filter.get(), SignalCancel());
    return narrowed ? TokenText(narrowed.get()) : "";
  });
}

}  // namespace scantoken::cli
