#include <arrow/type.h>

#include "cli/commands/commands.h"
#include "cli/input/load.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

/// To delete, rows need only their key, whatever else the table requires.
SchemaPtr InputSchema(const stk_table* table, const std::string& mode) {
  SchemaPtr schema = MakeSchema(stk_table_schema, table, nullptr, SignalCancel());
  if (mode != "delete") return schema;
  arrow::FieldVector fields;
  for (const auto& field : schema->fields()) fields.push_back(field->WithNullable(true));
  return arrow::schema(fields);
}

void LoadFiles(const stk_client* client, const std::vector<std::string>& paths, Load& load,
               Progress& progress) {
  const auto advance = [&](double fraction) {
    progress.AddFraction(fraction / static_cast<double>(paths.size()));
  };
  for (const std::string& path : paths) {
    const DataFile file(path, load.config().format, load.config().encoding);
    if (IsText(file)) {
      LoadText(file, load, advance);
    } else {
      LoadBatches(file, OpenBatches(client, file), load, advance);
    }
  }
}

Owned<stk_commit> Commit(const stk_table* table, stk_writer* writer, const Settings& settings) {
  const std::string stage = MakeText(stk_writer_stage, writer);
  const auto stages = Make<stk_stages>(stk_stages_new);
  Call(stk_stages_add, stages.get(), reinterpret_cast<const uint8_t*>(stage.data()), stage.size());
  // What an abort cannot free, a later `expire` sweeps.
  const auto abort = [&] { stk_table_abort(table, stages.get(), nullptr, nullptr); };
  try {
    auto commit = Make<stk_commit>(stk_table_commit, table, stages.get(), ToOptions(settings).get(),
                                   SignalCancel());
    if (stk_commit_was_repeated(commit.get()) != 0) abort();
    return commit;
  } catch (const Failure& failure) {
    if (failure.status() != STK_OUTCOME_UNKNOWN) abort();
    throw;
  }
}

void OpenRejects(const std::string& path, const std::vector<std::string>& inputs,
                 std::optional<Destination>& rejects) {
  rejects.emplace(path);
  for (const std::string& input : inputs) {
    if (rejects->is_atomic() && Exists(input) && RealPath(input) == RealPath(path)) {
      throw UsageError("--rejects would replace the data file " + Quoted(input));
    }
  }
}

}  // namespace

void RunWrite(Request& request) {
  Settings& settings = request.settings;
  const std::vector<std::string> paths(request.operands.begin() + 1, request.operands.end());
  const bool as_json = settings.TakeFlag("json");
  const InputConfig input = InputConfig::Take(settings);
  const std::string mode =
      settings.TakeChoice("mode", {"insert", "upsert", "update", "delete", "overwrite"})
          .value_or("insert");
  if (settings.Has("writer_id") != settings.Has("epoch")) {
    throw UsageError("--writer-id and --epoch go together");
  }
  Settings(settings).TakeInteger("epoch", INT64_MIN);
  Settings commit_settings = settings.Take({"writer_id", "epoch", "overwrite"});
  if (mode == "overwrite") commit_settings.Add("overwrite", "true");
  settings.Add("mode", mode == "overwrite" ? "insert" : mode);
  std::optional<Destination> rejects;
  if (const auto path = settings.TakeText("rejects")) OpenRejects(*path, paths, rejects);

  Progress progress("writing");
  const auto data_client = OpenDataClient(settings);
  const auto client = OpenClient(settings);
  const auto table = OpenTable(client.get(), request);
  const auto writer =
      Make<stk_writer>(stk_writer_new, table.get(), ToOptions(settings).get(), SignalCancel());
  Load load({writer.get(), InputSchema(table.get(), mode), mode != "insert" && mode != "overwrite",
             rejects ? &*rejects : nullptr},
            input, progress);
  LoadFiles(data_client.get(), paths, load, progress);
  // Before the commit, so that a row is never in neither place.
  if (rejects) rejects->Publish();
  if (load.rejected() > 0 && load.rows() == 0) {
    throw Failure(STK_INVALID_ARGUMENT,
                  "every row is bad, so nothing was written; the --rejects file says why");
  }
  Owned<stk_commit> commit;
  try {
    commit = Commit(table.get(), writer.get(), commit_settings);
  } catch (const Failure& failure) {
    throw load.Explain(failure);
  }
  progress.Stop();
  FinishWritesOnStop();
  if (load.rejected() > 0) Note(Counted(load.rejected(), "bad row") + " set aside");
  const std::string more = rejects ? ",\"rows_rejected\":" + std::to_string(load.rejected()) : "";
  PrintReport(CommitReport(commit.get(), more), as_json);
}

}  // namespace scantoken::cli
