// The commands that change a table without reading data files.
#include <functional>

#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/library.h"
#include "cli/output/quoting.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

/// Opens the table and prints the report that `change` gives.
void Change(Request& request, const char* activity,
            const std::function<std::string(const stk_table*)>& change) {
  const bool as_json = request.settings.TakeFlag("json");
  Progress progress(activity);
  const auto client = OpenClient(request.settings);
  const std::string report = change(OpenTable(client.get(), request).get());
  progress.Stop();
  FinishWritesOnStop();
  PrintReport(report, as_json);
}

template <typename Function>
void Maintain(Request& request, const char* activity, Function function) {
  Change(request, activity, [&](const stk_table* table) {
    return MakeText(function, table, ToOptions(request.settings).get(), SignalCancel());
  });
}

struct Action {
  std::string_view name;
  std::string_view usage;
  /// The JSON member for each operand. One that ends in `=` takes JSON rather than text.
  std::vector<std::string_view> members;
  size_t optional_members = 0;
};

std::string AlterationOf(const std::vector<std::string>& words) {
  const std::vector<Action> actions = {{"add-column", "NAME TYPE", {"name", "type"}},
                                       {"drop-column", "NAME", {"name"}},
                                       {"rename-column", "OLD NEW", {"name", "new_name"}},
                                       {"add-range", "JSON", {"range="}},
                                       {"drop-range", "JSON", {"range="}},
                                       {"split-tablet", "ID [JSON]", {"id", "at="}, 1},
                                       {"add-node", "JSON", {"node="}},
                                       {"remove-node", "HOST", {"host"}}};
  std::vector<std::string> names;
  for (const Action& action : actions) {
    names.emplace_back(action.name);
    if (action.name != words.front()) continue;
    const size_t given = words.size() - 1;
    if (given > action.members.size() || given + action.optional_members < action.members.size()) {
      throw UsageError("write `alter TABLE " + names.back() + " " + std::string(action.usage) +
                       "`");
    }
    std::string json = "{\"action\":" + JsonString(action.name);
    for (size_t i = 0; i < given; ++i) {
      const std::string_view member = action.members[i];
      const std::string& word = words[i + 1];
      json += "," + JsonString(member.substr(0, member.find('='))) + ":" +
              (member.ends_with('=') ? CheckedJson(TextOrFile(word)) : JsonString(word));
    }
    return json + "}";
  }
  throw UsageError(Quoted(words.front()) + " is not one of " + Joined(names, ", "));
}

}  // namespace

void RunDelete(Request& request) {
  const auto filter = TakeFilter(request.settings);
  if (!filter) throw UsageError("delete needs --where FILTER; `--where TRUE` deletes every row");
  CheckEpoch(request.settings);
  Change(request, "deleting", [&](const stk_table* table) {
    return CommitReport(Make<stk_commit>(stk_table_delete, table, filter.get(),
                                         ToOptions(request.settings).get(), SignalCancel())
                            .get());
  });
}

void RunAlter(Request& request) {
  const std::string json = AlterationOf({request.operands.begin() + 1, request.operands.end()});
  Change(request, "altering", [&](const stk_table* table) {
    request.settings.RefuseRest();
    return CommitReport(
        Make<stk_commit>(stk_table_alter, table, json.data(), json.size(), SignalCancel()).get());
  });
}

void RunHold(Request& request) {
  const bool release = request.settings.TakeFlag("release");
  std::optional<std::string> name = request.settings.TakeText("name");
  if (request.operands.size() > 1) name = request.operands[1];
  if (!name && release) throw UsageError("write `hold TABLE NAME --release`");
  if (!name) name = "default";
  Change(request, "holding", [&](const stk_table* table) {
    if (!release) {
      return MakeText(stk_table_hold, table, name->data(), name->size(),
                      ToOptions(request.settings).get(), SignalCancel());
    }
    request.settings.RefuseRest();
    Call(stk_table_release_hold, table, name->data(), name->size(), SignalCancel());
    return "{\"released\":" + JsonString(*name) + "}";
  });
}

void RunCompact(Request& request) { Maintain(request, "compacting", stk_table_compact); }

void RunRepair(Request& request) { Maintain(request, "repairing", stk_table_repair); }

void RunExpire(Request& request) { Maintain(request, "expiring", stk_table_expire); }

void RunDrop(Request& request) {
  if (!request.settings.TakeFlag("yes")) {
    throw UsageError("drop removes the table, its history and its replicas for good; give --yes");
  }
  Change(request, "dropping", [&](const stk_table* table) {
    request.settings.RefuseRest();
    Call(stk_table_drop, table, SignalCancel());
    return "{\"dropped\":" + JsonString(request.operands.front()) + "}";
  });
}

}  // namespace scantoken::cli
