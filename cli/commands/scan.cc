#include "cli/commands/commands.h"
#include "cli/reading.h"

namespace scantoken::cli {

void RunScan(Request& request) {
  constexpr int64_t kFewRows = 65'536;
  Totals totals;
  Settings& settings = request.settings;
  OutputConfig config = OutputConfig::Take(settings);
  config.threads = ThreadsOf(settings);
  const int64_t limit = settings.TakeInteger("limit", 0).value_or(INT64_MAX);

  Progress planning("planning");
  const auto client = OpenClient(settings);
  const auto filter = TakeFilter(settings);
  const auto table = OpenTable(client.get(), request);
  if (!filter && limit > 0 && limit <= kFewRows) {
    // The first rows will do, so reading ahead would be waste. Otherwise the tokens get no limit,
    // because a token with one cannot be split among threads.
    config.threads = 1;
    settings.Add("limit", std::to_string(limit));
  }
  if (config.format == "count") {
    // A count needs no column, but a wrong name is still an error.
    if (settings.Has("columns")) Plan(table.get(), settings, filter.get());
    settings.TakeAll("columns");
    settings.Add("columns", "");
  }
  const auto scan = Plan(table.get(), settings, filter.get());
  planning.Stop();

  Output output(config, MakeSchema(stk_scan_schema, scan.get()));
  Progress progress("reading", !output.prints_on_terminal());
  ReadScan({client.get(), output, totals, progress, stk_scan_estimated_rows(scan.get())},
           scan.get(), limit);
  progress.Stop();
  output.Finish();
  if (config.stats) totals.Print(output.rows());
}

}  // namespace scantoken::cli
