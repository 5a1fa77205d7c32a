// The commands that tell about a table or a scan.
#include "cli/commands/commands.h"
#include "cli/destination.h"
#include "cli/library.h"
#include "cli/output/grid.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

std::string TokenTable(const stk_scan* scan) {
  Grid grid({"token", "id", "rows", "decoded", "token size", "hosts"},
            {true, false, true, true, true, false});
  for (size_t i = 0; i < stk_scan_token_count(scan); ++i) {
    const auto owner = Make<stk_token>(stk_scan_token, scan, i);
    const stk_token* token = owner.get();
    std::vector<std::string> hosts;
    for (size_t h = 0; h < stk_token_host_count(token); ++h) {
      hosts.push_back(Printable(stk_token_host(token, h)));
    }
    grid.Add({std::to_string(i + 1), stk_token_id(token), Grouped(stk_token_estimated_rows(token)),
              ByteSize(stk_token_estimated_bytes(token)),
              ByteSize(static_cast<int64_t>(stk_token_size(token))),
              hosts.empty() ? "any" : Joined(hosts, ", ")});
  }
  return grid.waiting_rows() == 0 ? "No row can match, so there is no token.\n" : grid.Take();
}

template <typename Function>
void PrintAboutTable(Request& request, Function function) {
  const bool as_json = request.settings.TakeFlag("json");
  Progress progress("opening");
  const auto client = OpenClient(request.settings);
  const auto table = OpenTable(client.get(), request, request.settings.Take({"snapshot"}));
  request.settings.RefuseRest();
  const std::string report = MakeText(function, table.get(), SignalCancel());
  progress.Stop();
  PrintReport(report, as_json);
}

}  // namespace

void RunExplain(Request& request) {
  const bool as_json = request.settings.TakeFlag("json");
  Progress progress("planning");
  const auto client = OpenClient(request.settings);
  const auto filter = TakeFilter(request.settings);
  const auto table = OpenTable(client.get(), request);
  const auto scan = Plan(table.get(), request.settings, filter.get());
  const std::string report = MakeText(stk_scan_explain, scan.get());
  progress.Stop();
  Print(as_json ? JsonLine(report) : ReadableReport(report) + "\n" + TokenTable(scan.get()));
}

void RunDescribe(Request& request) { PrintAboutTable(request, stk_table_describe); }

void RunHistory(Request& request) { PrintAboutTable(request, stk_table_history); }

}  // namespace scantoken::cli
