// New contents for one stored file, a byte that says which, and a byte that says what to do next.
// The files are those of `tablets` tables, stages and streams' state. Their checksums form chains,
// so in place of sealing each input anew, this program makes every checksum hold.

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/checksum.h"
#include "tests/fuzz/reading.h"
#include "tests/fuzz/tables.h"
#include "tests/fuzz/target.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {

// The linker sends the core's calls here: see CMakeLists.txt.
uint64_t SameChecksum(std::string_view bytes, uint64_t seed) asm(
    "__wrap__ZN9scantoken8ChecksumESt17basic_string_viewIcSt11char_traitsIcEEm");

uint64_t SameChecksum(std::string_view /*bytes*/, uint64_t /*seed*/) { return 1; }

namespace {

/// Where a stage waits, as it might on a queue, to be committed.
std::string StageFile(const std::string& path) { return "/stages" + path; }

Status ScanWith(const Tables& tables, const std::string& path, const Options& options,
                const std::string& filter = "") {
  STK_ASSIGN(const auto table, tables.Open(path));
  STK_ASSIGN(const auto scan, PlanScan(tables.context(), *table, options, Where(filter)));
  return ReadValid(tables.context(), *scan).status();
}

Status ReadUnordered(const Tables& tables, const std::string& path) {
  STK_ASSIGN(const auto table, tables.Open(path));
  STK_TRY(table->Describe(tables.context()));
  STK_TRY(ScanWith(tables, path, {{"columns", ""}}));
  return ScanWith(tables, path, {});
}

Status ReadInOrder(const Tables& tables, const std::string& path) {
  return ScanWith(tables, path, {{"fault_tolerant", "true"}, {"split_size", "1KiB"}},
                  "id BETWEEN 2 AND 24 AND (host < 'h2' OR load > 1 OR price = 0.5)");
}

Status SplitAndResume(const Tables& tables, const std::string& path) {
  const Context& context = tables.context();
  STK_ASSIGN(const Tokens tokens,
             tables.Plan(path, {{"snapshot", "latest"}, {"fault_tolerant", "true"}}, "id < 30"));
  for (const Token& token : tokens) {
    STK_ASSIGN(const Tokens parts, SplitToken(context, token, {{"parts", "2"}}));
    STK_ASSIGN(const auto scanner, Scanner::Open(context, Reparse(parts.back())));
    STK_TRY(ReadValid(*scanner, 1));
    STK_ASSIGN(const auto rest, scanner->Checkpoint());
    if (rest) STK_TRY(ReadValid(context, {*rest}));
  }
  return Status::OK();
}

Status FollowFrom(const Tables& tables, const std::string& path, const Options& start) {
  const Context& context = tables.context();
  STK_ASSIGN(const auto stream, tables.OpenStream(path, start));
  STK_ASSIGN(const std::string first, stream->InitialOffset(context));
  STK_ASSIGN(const std::string middle, stream->NextOffset(context, first, {.rows = 7}));
  STK_ASSIGN(const std::string last, stream->NextOffset(context, middle, {}));
  STK_TRY(ReadValid(context, *stream, first, middle));
  return ReadValid(context, *stream, middle, last).status();
}

Status FollowAll(const Tables& tables, const std::string& path) {
  return FollowFrom(tables, path, {});
}

Status FollowChanges(const Tables& tables, const std::string& path) {
  return FollowFrom(tables, path, {{"start", "1"}});
}

Status CommitStage(const Tables& tables, const std::string& path) {
  const Context& context = tables.context();
  // Through the client, so that the sandbox sees the file being opened.
  STK_TRY(context.fs().Open(Ok(Uri::Parse(StageFile(path)))));
  const std::string stage = ReadBytes(tables.RealPath(StageFile(path)));
  STK_ASSIGN(const auto editor, tables.Editor(path));
  STK_TRY(editor->Commit(context, {stage}, {.writer_id = "w", .epoch = 2}));
  STK_TRY(editor->Abort(context, {stage}));
  return ScanWith(tables, path, {});
}

Status DeleteAndCompact(const Tables& tables, const std::string& path) {
  STK_ASSIGN(const auto editor, tables.Editor(path));
  STK_TRY(editor->Delete(tables.context(), Where("id IN (7, 8, 22)"), {}));
  return editor->Compact(tables.context(), {}).status();
}

Status SplitTablet(const Tables& tables, const std::string& path) {
  STK_ASSIGN(const auto editor, tables.Editor(path));
  const std::string id = path == "/plain" ? "0" : "5";
  STK_TRY(editor->Alter(tables.context(), R"([{"action": "split-tablet", "id": )" + id +
                                              R"(}, {"action": "drop-column", "name": "tags"}])"));
  return ScanWith(tables, path, {});
}

Status RepairAndExpire(const Tables& tables, const std::string& path) {
  STK_ASSIGN(const auto editor, tables.Editor(path));
  STK_TRY(editor->History(tables.context()));
  STK_TRY(ScanWith(tables, path, {{"snapshot", "2020-09-13 12:26:40.000001"}, {"columns", "id"}}));
  STK_TRY(editor->Repair(tables.context(), {}));
  return editor->Expire(tables.context(), {{"older_than", "0s"}}).status();
}

struct Use {
  std::string table;
  Status (*action)(const Tables&, const std::string& path);
};

/// A stored file, and the uses that read it.
struct Stored {
  std::string path;
  std::vector<Use> uses;
};

/// Has more tablets than one node of a tree holds.
void AddWideTable(const Tables& tables) {
  Ok(CreateTable(tables.context(), "/wide",
                 SpecOf("id:int32", "id", R"("hash": [{"columns": ["id"], "buckets": 70}])")));
}

Status LookUp(const Tables& tables, const std::string& path) {
  STK_TRY(ScanWith(tables, path, {}, "id IN (1, 2, 3)"));
  STK_ASSIGN(const auto editor, tables.Editor(path));
  return editor->Alter(tables.context(), R"({"action": "split-tablet", "id": 9, "at": [0]})")
      .status();
}

std::vector<Stored> Prepare(Tables& tables) {
  std::vector<Use> uses = {{"/parquet", FollowAll}, {"/wide", LookUp}};
  AddWideTable(tables);
  for (const std::string path : {"/plain", "/spread"}) {
    WriteBytes(tables.RealPath(StageFile(path)), Ok(tables.Stage(path, 21, 30, "upsert")));
    for (const auto action : {ReadUnordered, ReadInOrder, SplitAndResume, FollowAll, FollowChanges,
                              CommitStage, DeleteAndCompact, SplitTablet, RepairAndExpire}) {
      uses.push_back({path, action});
    }
  }
  tables.Keep();

  std::map<std::string, std::vector<Use>> readers;
  for (const Use& use : uses) {
    Ok(use.action(tables, use.table));
    const std::set<std::string> opened = tables.opened();
    tables.Restore();
    for (const std::string& path : opened) {
      if (path.ends_with(".parquet") || !std::filesystem::exists(tables.RealPath(path))) continue;
      readers[path].push_back(use);
    }
  }
  std::vector<Stored> files;
  for (const auto& [path, its_uses] : readers) files.push_back({path, its_uses});
  return files;
}

/// A stream plans by one version's definition and reads by another's. If the two contradict each
/// other, its reader cannot tell that the token is not the one at fault.
bool VersionsDisagree(const Use& use, const Status& status) {
  return (use.action == FollowAll || use.action == FollowChanges) &&
         status.message().ends_with("not those of its table");
}

bool Check(Tables& tables, const std::vector<Stored>& files, std::string_view input) {
  const uint32_t use_choice = TakeChoice(&input);
  const Stored& file = files[TakeChoice(&input) % files.size()];
  const Use& use = file.uses[use_choice % file.uses.size()];
  tables.Restore();
  tables.Replace(file.path, input);
  const Status status = use.action(tables, use.table);
  if (VersionsDisagree(use, status)) return false;
  // A file that passes for sound may describe another table, which the request does not fit.
  return Succeeded(status, {Code::kCorrupt, Code::kNeedsUpgrade, Code::kStale, Code::kExpired,
                            Code::kNotFound, Code::kInvalidArgument, Code::kAlreadyExists,
                            Code::kPermissionDenied, Code::kUnsupported, Code::kLimitExceeded});
}

}  // namespace

Target MakeTarget() {
  Require(Checksum("a") == Checksum("b"), "the linker has replaced the checksum");
  static Tables tables;
  static const std::vector<Stored> files = Prepare(tables);
  std::vector<std::string> seeds;
  for (size_t file = 0; file < files.size(); ++file) {
    const std::string bytes = ReadBytes(tables.RealPath(files[file].path));
    // Mutations find the other uses.
    for (size_t use = file % 3; use < files[file].uses.size() + 2; use += 3) {
      seeds.push_back(bytes + ChoiceBytes(file) + ChoiceBytes(use));
    }
  }
  return {.seeds = seeds,
          .run = [](std::string_view input) { return Check(tables, files, input); }};
}

}  // namespace scantoken::test
