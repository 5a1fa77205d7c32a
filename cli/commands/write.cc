#include <arrow/c/bridge.h>
#include <arrow/type.h>

#include "cli/commands/commands.h"
#include "cli/input/key_finder.h"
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

/// The data files of one write.
class Inputs {
 public:
  Inputs(Owned<stk_client> client, std::vector<std::string> paths)
      : client_(std::move(client)), paths_(std::move(paths)), piped_(paths_.size()) {}

  /// Gives the same rows each time.
  void LoadInto(Load& load, Progress& progress) {
    const auto advance = [&](double fraction) {
      progress.AddFraction(fraction / static_cast<double>(paths_.size()));
    };
    for (size_t i = 0; i < paths_.size(); ++i) {
      const auto file = piped_[i] ? piped_[i]
                                  : std::make_shared<DataFile>(paths_[i], load.config().format,
                                                               load.config().encoding);
      if (file->was_piped()) piped_[i] = file;
      if (IsText(*file)) {
        LoadText(*file, load, advance);
      } else {
        LoadBatches(*file, OpenBatches(client_.get(), *file), load, advance);
      }
    }
  }

 private:
  Owned<stk_client> client_;
  std::vector<std::string> paths_;
  std::vector<std::shared_ptr<DataFile>> piped_;
};

void WriteBatch(stk_writer* writer, const arrow::RecordBatch& batch) {
  ArrowSchema schema{};
  ArrowArray array{};
  Check(arrow::ExportRecordBatch(batch, &array, &schema), "cannot hand over a batch");
  Call(stk_writer_write, writer, &schema, &array);
}

/// If the failure names a key, reads the data again to say where that key is.
Failure WithPlacesOfKey(const Failure& failure, const stk_table* table, Inputs& inputs,
                        Load::Plan plan, const InputConfig& config) {
  if (failure.status() != STK_ALREADY_EXISTS && failure.status() != STK_NOT_FOUND) return failure;
  try {
    arrow::FieldVector key;
    for (const std::string& name :
         PrimaryKeyOf(MakeText(stk_table_describe, table, SignalCancel()))) {
      key.push_back(plan.schema->GetFieldByName(name));
      if (!key.back()) return failure;
    }
    auto finder = KeyFinder::For(failure.what(), key);
    if (!finder) return failure;
    Destination nowhere("/dev/null");
    plan.rejects = &nowhere;
    plan.take = [&](const arrow::RecordBatch& batch) { finder->Search(batch); };
    Progress progress("finding the key");
    Load load(std::move(plan), config, progress);
    inputs.LoadInto(load, progress);
    std::vector<std::string> places;
    for (const int64_t row : finder->rows()) places.push_back(load.OriginOf(row).ToString());
    return places.empty() ? failure : failure.At(Joined(places, " and "));
  } catch (const Failure&) {
    return failure;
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
  CheckEpoch(settings);
  Settings commit_settings = settings.Take({"writer_id", "epoch", "overwrite"});
  if (mode == "overwrite") commit_settings.Add("overwrite", "true");
  settings.Add("mode", mode == "overwrite" ? "insert" : mode);
  std::optional<Destination> rejects;
  if (const auto path = settings.TakeText("rejects")) OpenRejects(*path, paths, rejects);

  Progress progress("writing");
  Inputs inputs(OpenDataClient(settings), paths);
  const auto client = OpenClient(settings);
  const auto table = OpenTable(client.get(), request);
  const auto writer =
      Make<stk_writer>(stk_writer_new, table.get(), ToOptions(settings).get(), SignalCancel());
  const Load::Plan plan{[&](const arrow::RecordBatch& batch) { WriteBatch(writer.get(), batch); },
                        InputSchema(table.get(), mode), mode != "insert" && mode != "overwrite",
                        rejects ? &*rejects : nullptr};
  Load load(plan, input, progress);
  Owned<stk_commit> commit;
  try {
    inputs.LoadInto(load, progress);
    // Before the commit, so that a row is never in neither place.
    if (rejects) rejects->Publish();
    if (load.rejected() > 0 && load.rows() == 0) {
      throw Failure(STK_INVALID_ARGUMENT,
                    "every row is bad, so nothing was written; the --rejects file says why");
    }
    commit = Commit(table.get(), writer.get(), commit_settings);
  } catch (const Failure& failure) {
    progress.Stop();
    throw WithPlacesOfKey(load.Explain(failure), table.get(), inputs, plan, input);
  }
  progress.Stop();
  FinishWritesOnStop();
  if (load.rejected() > 0) Note(Counted(load.rejected(), "bad row") + " set aside");
  const std::string more = ",\"rows_rejected\":" + std::to_string(load.rejected());
  PrintReport(CommitReport(commit.get(), more), as_json);
}

}  // namespace scantoken::cli
