#include "core/tablets/write/commit.h"

#include <arrow/type.h>

#include <array>
#include <set>

#include "core/filter/bind.h"
#include "core/tablets/plan/prune.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/write/staged_edits.h"

namespace scantoken::tablets {
namespace {

std::string StageNumber(size_t index) { return "stage " + std::to_string(index + 1); }

Result<std::vector<Stage>> ParseStages(const TableRef& table, const std::vector<std::string>& all) {
  std::vector<Stage> stages;
  for (const std::string& bytes : all) {
    Result<Stage> stage = Stage::Parse(bytes);
    STK_TRY(Annotate(stage.status(), StageNumber(stages.size())));
    if (stage->table_id != table.id) {
      return Error(Code::kStale, StageNumber(stages.size()), " was written for another table than ",
                   table.uri.Display(), ", or for one that was there before");
    }
    stages.push_back(*std::move(stage));
  }
  return stages;
}

/// Settles `attempt` if all of `stages` were committed before, else records them in its draft.
Status ClaimStages(const Context& context, const std::vector<Stage>& stages, Attempt& attempt) {
  const Root& head = attempt.head->root();
  std::set<std::string> ids;
  std::vector<size_t> repeated;
  int64_t version = 0;
  for (size_t i = 0; i < stages.size(); ++i) {
    if (!ids.insert(stages[i].id).second) {
      return Error(Code::kInvalidArgument, StageNumber(i), " is in the list twice");
    }
    STK_ASSIGN(const std::optional<Receipt> receipt,
               FindReceipt(context, *attempt.head, head.stages, stages[i].ledger_key()));
    if (receipt) {
      repeated.push_back(i);
      version = std::max(version, receipt->version);
    } else if (stages[i].lease_end < head.stages_forgotten_before) {
      return Error(Code::kStale, "the lease of ", StageNumber(i),
                   " ended too long ago to tell whether it was committed");
    }
    attempt.draft.RecordStage(stages[i].ledger_key());
  }
  if (repeated.empty()) return Status::OK();
  if (repeated.size() == stages.size()) return SettleAsRepeated(context, version, attempt);
  return Error(Code::kInvalidArgument, StageNumber(repeated[0]),
               " was committed before, but not all of the others; commit those without it");
}

void ListFiles(const Snapshot& head, const Step& step, std::vector<Uri>* files) {
  for (const Tablet& tablet : step.tablets) {
    for (const Replica& replica : head.Replicas(tablet.nodes)) {
      for (const DataFile& file : tablet.files) files->push_back(replica.Locate(file));
    }
  }
}

std::string OperationOf(const std::set<WriteMode>& modes, bool overwrite) {
  constexpr std::array kNames = {"insert", "upsert", "update", "delete"};
  if (overwrite) return "overwrite";
  return modes.size() == 1 ? kNames[static_cast<size_t>(*modes.begin())] : "write";
}

/// `spent` gets the files that nothing needs once the draft is published.
Status PrepareCommit(const Context& context, const std::vector<Stage>& stages,
                     const CommitConfig& config, Attempt& attempt, std::vector<Uri>* spent) {
  spent->clear();
  STK_TRY(ClaimEpoch(context, config, attempt));
  if (!attempt.settled) STK_TRY(ClaimStages(context, stages, attempt));
  if (attempt.settled) return Status::OK();

  StagedEdits edits(context, attempt);
  if (config.overwrite) STK_TRY(edits.Clear());
  std::set<WriteMode> modes;
  for (const Stage& stage : stages) {
    if (stage.rows > 0) attempt.leases.push_back(stage.LeaseFile(attempt.head->table()));
    STK_ASSIGN(std::vector<Step> steps, stage.LoadSteps(context, *attempt.head));
    for (Step& step : steps) {
      modes.insert(step.action.mode);
      ListFiles(*attempt.head, step, spent);
      STK_TRY(edits.Add(std::move(step)));
    }
  }
  STK_TRY(edits.Apply());
  attempt.draft.root().operation = OperationOf(modes, config.overwrite);
  const std::unordered_set<std::string> kept = attempt.draft.FileNames();
  std::erase_if(*spent, [&](const Uri& file) { return kept.contains(std::string(file.name())); });
  spent->insert(spent->end(), attempt.leases.begin(), attempt.leases.end());
  return Status::OK();
}

/// Ends the lease of `stage` unless it was committed, and then adds its files to `files`.
Status Revoke(const Context& context, const Snapshot& head, const Stage& stage,
              std::vector<Uri>* files) {
  STK_ASSIGN(const std::optional<Receipt> receipt,
             FindReceipt(context, head, head.root().stages, stage.ledger_key()));
  if (receipt || stage.rows == 0 || stage.lease_end < head.root().stages_forgotten_before) {
    return Status::OK();
  }
  const Result<std::vector<Step>> steps = stage.LoadSteps(context, head);
  if (CodeOf(steps.status()) == Code::kStale) return Status::OK();
  STK_TRY(context.fs().Remove(stage.LeaseFile(head.table())));
  for (const Step& step : steps.ValueOr(std::vector<Step>())) ListFiles(head, step, files);
  return Status::OK();
}

// What cannot be removed now is left to a sweep.
void Discard(const Context& context, const std::vector<Uri>& files) {
  for (const Uri& file : files) (void)context.fs().Remove(file);
}

}  // namespace

Result<CommitResult> CommitStages(const Context& context, const TableRef& table,
                                  const std::vector<std::string>& stages,
                                  const CommitConfig& config) {
  STK_ASSIGN(const std::vector<Stage> parsed, ParseStages(table, stages));
  std::vector<Uri> spent;
  STK_ASSIGN(const CommitResult result, Transact(context, table, [&](Attempt& attempt) {
               return PrepareCommit(context, parsed, config, attempt, &spent);
             }));
  Discard(context, spent);
  return result;
}

Status AbortStages(const Context& context, const TableRef& table,
                   const std::vector<std::string>& stages) {
  STK_ASSIGN(const std::vector<Stage> parsed, ParseStages(table, stages));
  std::vector<Uri> files;
  {
    // No commit is between seeing a lease and publishing.
    STK_ASSIGN(const auto lock, LockTable(context, table.uri, LockMode::kExclusive));
    STK_ASSIGN(const SnapshotPtr head, OpenForWriting(context, table));
    for (const Stage& stage : parsed) STK_TRY(Revoke(context, *head, stage, &files));
  }
  // Even if no lease was left: an interrupted abort may have removed it, but not durably.
  const Status synced = context.fs().SyncDirectory(Layout{table.uri}.leases());
  if (!IsNotFound(synced)) STK_TRY(synced);
  Discard(context, files);
  return Status::OK();
}

Result<CommitResult> DeleteRows(const Context& context, const TableRef& table,
                                const Expression& filter, const CommitConfig& config) {
  if (config.overwrite) {
    return Error(Code::kInvalidArgument, "the option 'overwrite' does not apply to a delete");
  }
  return Transact(context, table, [&](Attempt& attempt) -> Status {
    STK_TRY(ClaimEpoch(context, config, attempt));
    if (attempt.settled) return Status::OK();
    STK_ASSIGN(const Filter bound,
               Bind(filter, *attempt.head->definition().Schema(), {}, context.cancel));
    STK_ASSIGN(std::vector<Tablet> tablets, PruneTablets(context, *attempt.head, bound));
    std::vector<TabletEdit> edits;
    for (Tablet& tablet : tablets) {
      if (tablet.files.empty()) continue;
      edits.emplace_back(context, attempt.head, attempt.workspace, std::move(tablet));
    }
    STK_TRY(ForEachTablet(context, edits.size(), [&](size_t i) {
      if (bound.is_true()) edits[i].Clear();
      STK_TRY(edits[i].DeleteWhere(bound));
      return edits[i].Finish();
    }));
    for (TabletEdit& edit : edits) std::move(edit).Record(attempt.draft);
    attempt.draft.root().operation = "delete";
    return Status::OK();
  });
}

}  // namespace scantoken::tablets
