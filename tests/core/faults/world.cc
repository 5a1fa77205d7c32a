#include "tests/core/faults/world.h"

#include <algorithm>
#include <list>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/io/durable.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

Context OnOneThread(std::shared_ptr<FileSystem> fs) {
  static const Context plain = NewContext({{"threads", "1"}});
  Environment environment = *plain.environment;
  environment.fs = std::move(fs);
  return {std::make_shared<const Environment>(std::move(environment)), {}};
}

Result<std::shared_ptr<Table>> Open(const Context& context) {
  return OpenTable(context, kTablePath, {{"format", "tablets"}});
}

Result<Rows> ReadVersion(const Context& context, Table& table, int64_t version) {
  Options options;
  if (version > 0) options.emplace_back("snapshot", std::to_string(version));
  STK_ASSIGN(const auto scan, PlanScan(context, table, options));
  STK_ASSIGN(const Tokens tokens, TokensOf(*scan));
  STK_ASSIGN(Rows rows, ReadTokens(tokens, context));
  return Sorted(std::move(rows));
}

Model ReadModel(const Context& context) {
  Model model;
  const auto table = Open(context);
  if (CodeOf(table.status()) == Code::kNotFound) return model;
  const auto editor = Ok(Ok(table)->Editor());
  model.needs_repair = Ok(editor->Repair(context, {}))["replicas_repaired"] != 0;
  const Json history = Ok(editor->History(context));
  for (const Json& snapshot : history["snapshots"]) {
    const int64_t version = snapshot["version"];
    model.snapshots[version] = Ok(ReadVersion(context, **table, version));
  }
  for (const Json& hold : history["holds"]) model.holds[hold["name"]] = hold["version"];
  return model;
}

/// All that a reader learns from one operation.
std::string AnswerOf(MemoryDisk& disk, Op op, const Uri& uri) {
  const Result<FileInfo> info = disk.Stat(uri);
  if (!info.ok()) return "absent";
  if (op == Op::kOpen) return Ok(ReadFile(disk, uri));
  std::string answer = std::to_string(info->size);
  if (op == Op::kList) {
    for (const FileInfo& entry : Ok(disk.List(uri))) answer.append("/").append(entry.name);
  }
  return answer;
}

/// A model, with all that it was read from.
struct Observation {
  std::map<std::pair<Op, Uri>, std::string> inputs;
  Model model;
};

}  // namespace

std::ostream& operator<<(std::ostream& out, const Model& model) {
  if (model.snapshots.empty()) out << "no table";
  for (const auto& [version, rows] : model.snapshots) {
    out << "\n  version " << version << ": " << Join(rows, " ");
  }
  for (const auto& [name, version] : model.holds) out << "\n  hold " << name << " on " << version;
  return out << (model.needs_repair ? "\n  needs repair" : "");
}

World::World(MemoryDisk disk, std::map<std::string, std::string> notes)
    : notes(std::move(notes)),
      disk_(std::make_shared<MemoryDisk>(std::move(disk))),
      faults_(std::make_shared<FaultFileSystem>(disk_)),
      context_(OnOneThread(faults_)) {}

Status World::Create(bool has_replicas) const {
  std::string layout = R"("range": {"bounds": [{"upper": [10]}, {"lower": [10]}]})";
  if (has_replicas) {
    layout += R"(, "replicas": 2, "nodes": [{"host": "a", "uri": "/disk/a"},
        {"host": "b", "uri": "/disk/b"}, {"host": "c", "uri": "/disk/c"}])";
  }
  return CreateTable(context_, kTablePath, SpecOf("id:int64,v:string", "id", layout)).status();
}

Result<std::shared_ptr<TableEditor>> World::Editor() const {
  STK_ASSIGN(const auto table, Open(context_));
  return table->Editor();
}

Result<std::string> World::Stage(const Rows& batches, const Options& options,
                                 const std::string& columns) const {
  STK_ASSIGN(const auto editor, Editor());
  STK_ASSIGN(const auto writer, editor->NewWriter(context_, Ok(WriteConfig::Parse(options))));
  for (const std::string& rows : batches) STK_TRY(writer->Write(MakeBatch(columns, rows)));
  return writer->Stage();
}

Result<CommitResult> World::Commit(const Rows& stages, const CommitConfig& config) const {
  STK_ASSIGN(const auto editor, Editor());
  return editor->Commit(context_, stages, config);
}

Status World::Write(const std::string& rows, const std::string& mode) const {
  STK_ASSIGN(const std::string stage, Stage({rows}, {{"mode", mode}}));
  return Commit({stage}).status();
}

Status World::Alter(const std::string& changes) const {
  STK_ASSIGN(const auto editor, Editor());
  return editor->Alter(context_, changes).status();
}

Status World::Compact() const {
  STK_ASSIGN(const auto editor, Editor());
  return editor->Compact(context_, {}).status();
}

Result<Json> World::Expire(const std::string& older_than) const {
  STK_ASSIGN(const auto editor, Editor());
  return editor->Expire(context_, {{"older_than", older_than}});
}

Result<Json> World::Repair() const {
  STK_ASSIGN(const auto editor, Editor());
  return editor->Repair(context_, {});
}

Result<Rows> World::Read(int64_t version) const {
  STK_ASSIGN(const auto table, Open(context_));
  return ReadVersion(context_, *table, version);
}

// Most faults leave the files that a reader looks at just as some earlier fault did.
Model World::Observe() const {
  static std::list<Observation> recent;
  const auto same = std::ranges::find_if(recent, [&](const Observation& earlier) {
    return std::ranges::all_of(earlier.inputs, [&](const auto& input) {
      return AnswerOf(*disk_, input.first.first, input.first.second) == input.second;
    });
  });
  if (same != recent.end()) {
    recent.splice(recent.begin(), recent, same);
    return same->model;
  }
  Observation made;
  const auto copy = std::make_shared<FaultFileSystem>(std::make_shared<MemoryDisk>(*disk_));
  copy->SetHook([&](Op op, const Uri& uri) {
    if (op == Op::kStat || op == Op::kList || op == Op::kOpen) {
      if (!made.inputs.contains({op, uri})) made.inputs[{op, uri}] = AnswerOf(*disk_, op, uri);
    }
    return Status::OK();
  });
  made.model = ReadModel(OnOneThread(copy));
  if (recent.size() == 8) recent.pop_back();
  return recent.emplace_front(std::move(made)).model;
}

}  // namespace scantoken::test
