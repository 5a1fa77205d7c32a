// Eight processes share one table on the real disk. Each keeps a journal of what it was told, and
// all of it must agree with a replay of the commits, one by one in version order, on a map.

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "core/base/text.h"
#include "tests/core/faults/serial_model.h"
#include "tests/support/fault_file_system.h"
#include "tests/support/feed.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

constexpr int kWriters = 4;
constexpr int kCompactor = 4;
constexpr int kExpirer = 5;
constexpr int kScanner = 6;
constexpr int kProcesses = 8;

constexpr const char* kLayout = R"("hash": [{"columns": ["id"], "buckets": 2}], "replicas": 2,
    "range": {}, "nodes": [{"host": "a", "uri": "$DIR/a"}, {"host": "b", "uri": "$DIR/b"},
                           {"host": "c", "uri": "$DIR/c"}])";

int64_t CommitsEach() {
  const char* text = std::getenv("SCANTOKEN_COMMITS");
  return text == nullptr ? 15 : ParseInteger(text).value_or(0);
}

/// JSON objects, one a line, which outlive their process.
class Journal {
 public:
  Journal(const TabletsTable& table, int role)
      : path_(table.folder() + "/journal" + std::to_string(role)),
        descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600)) {}
  ~Journal() { close(descriptor_); }

  void Add(const Json& entry) const {
    const std::string line = "\n" + entry.dump();
    if (write(descriptor_, line.data(), line.size()) != std::ssize(line)) std::abort();
  }

  /// A kill may have cut an entry short.
  [[nodiscard]] std::vector<Json> Entries() const {
    std::vector<Json> entries;
    const std::string text = ReadBytes(path_);
    for (const auto& line : Split(text, '\n')) {
      if (Json::accept(line)) entries.push_back(Json::parse(line));
    }
    return entries;
  }

 private:
  std::string path_;
  int descriptor_;
};

/// One life of one of the processes.
class Process {
 public:
  Process(const TabletsTable& table, int role, Context context)
      : table_(table), role_(role), context_(std::move(context)), journal_(table, role) {}

  void Run() {
    if (role_ < kWriters) return Write();
    std::mt19937 random(getpid());
    for (bool is_last = false; !is_last;) {
      is_last = IsOver();
      if (role_ == kCompactor) {
        Reorganize(random);
      } else if (role_ == kExpirer) {
        const Json report = Ok(table_.editor().Expire(context_, {{"older_than", "0s"}}));
        journal_.Add({{"expiries", 1}, {"snapshots expired", report["snapshots_expired"]}});
      } else if (role_ == kScanner) {
        Scan();
      } else {
        Follow();
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 50));
    }
  }

 private:
  [[nodiscard]] bool IsOver() const {
    return access((table_.folder() + "/over").c_str(), F_OK) == 0;
  }

  /// A writer that was killed sends its last commit again, not knowing whether it landed.
  void Write() const {
    for (int64_t epoch = std::ssize(journal_.Entries()) + 1; epoch <= CommitsEach(); ++epoch) {
      const CommitResult result = Edit(role_, epoch).Commit(context_, table_.editor());
      journal_.Add({{"version", result.version},
                    {"epoch", epoch},
                    {"repeated", result.repeated},
                    {"counts", {result.rows_inserted, result.rows_updated, result.rows_deleted}}});
    }
  }

  void Reorganize(std::mt19937& random) const {
    const Json report = Ok(table_.editor().Compact(context_, {}));
    journal_.Add({{"compactions", report["tablets_compacted"] == 0 ? 0 : 1}});
    if (random() % 8 != 0) return;
    const Json tablets = Ok(table_.table().Describe(context_))["tablets"];
    if (tablets.size() >= 6) return;
    const Json change{{"action", "split-tablet"}, {"id", tablets[random() % tablets.size()]["id"]}};
    const Status split = table_.editor().Alter(context_, change.dump()).status();
    if (CodeOf(split) != Code::kInvalidArgument) Ok(split);  // It may have too few rows.
    journal_.Add({{"splits", split.ok() ? 1 : 0}});
  }

  /// A reader may be overtaken, but not misled.
  void Scan() const {
    const Status status = [&]() -> Status {
      STK_ASSIGN(const auto scan, PlanScan(context_, table_.table(), {}));
      STK_ASSIGN(const Tokens tokens, TokensOf(*scan));
      if (tokens.empty()) return Status::OK();
      STK_ASSIGN(const Rows rows, ReadTokens(tokens, context_));
      const Json version = Ok(InspectToken(tokens[0]))["snapshot"];
      journal_.Add({{"version", version}, {"rows", Sorted(rows)}});
      return Status::OK();
    }();
    if (CodeOf(status) != Code::kExpired) return Ok(status);
    journal_.Add({{"scans overtaken", 1}});
  }

  /// Keeps a copy of the table from its changes. Its hold must keep it from being overtaken.
  void Follow() {
    if (!feed_) feed_.emplace(table_.path(), Options{{"hold", "copy"}}, "", context_);
    std::map<int64_t, std::vector<Rows>> changes;
    for (const std::string& row : feed_->Step()) {
      Rows cells;
      for (const auto& cell : Split(row, '|')) cells.emplace_back(cell);
      changes[std::stoll(cells[4])].push_back(std::move(cells));
    }
    for (const auto& [version, rows] : changes) {
      for (const Rows& cells : rows) {
        const std::string row = Join({cells[0], cells[1], cells[2]}, "|");
        const bool is_new = cells[3] == "insert" || cells[3] == "update_after";
        const bool fits = is_new ? copy_.insert(row).second : copy_.erase(row) == 1;
        if (!fits) throw std::runtime_error("a change does not fit: " + Join(cells, "|"));
      }
      journal_.Add({{"version", version}, {"rows", copy_}});
    }
    feed_->Commit();
  }

  const TabletsTable& table_;
  const int role_;
  const Context context_;
  const Journal journal_;
  std::optional<Feed> feed_;
  std::set<std::string> copy_;
};

class Processes : public testing::Test {
 protected:
  /// With `kills`, each process is killed again and again: by itself before some operation on the
  /// disk, which reaches every step however slow the machine is, and from outside at any moment.
  void Run(bool kills) {
    for (int role = 0; role < kProcesses; ++role) Start(role, kills);
    while (!children_.empty()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      if (kills && random_() % 20 == 0) KillOne();
      int status = 0;
      const pid_t child = waitpid(-1, &status, WNOHANG);
      if (child <= 0) continue;
      const int role = children_.extract(child).mapped();
      if (kills && status == SIGKILL) {
        ++counts_[role < kWriters ? "kills of writers" : "kills of the others"];
        if (!HasFailure()) Start(role, kills);
      } else {
        EXPECT_EQ(status, 0) << "process " << role;
      }
      const auto is_writer = [](const auto& running) { return running.second < kWriters; };
      if (std::ranges::none_of(children_, is_writer)) WriteBytes(table_.folder() + "/over", "");
    }
    if (HasFailure()) return;
    Replay();
    EXPECT_EQ(Ok(table_.editor().Repair(table_.context(), {}))["replicas_repaired"], 0);
    for (const auto& [name, count] : counts_)
      std::cout << "Tried: " << name << ": " << count << "\n";
  }

  std::map<std::string, int64_t> counts_;

 private:
  void Start(int role, bool kills) {
    // Some lives are long, or a step with many operations would never be done.
    const int64_t lifetime =
        kills ? 1 + static_cast<int64_t>(random_() % (200 << random_() % 4)) : 0;
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child > 0) {
      children_[child] = role;
      return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const auto disk = std::make_shared<FaultFileSystem>();
    std::atomic<int64_t> operations = 0;
    disk->SetHook([&](Op, const Uri&) {
      if (++operations == lifetime) kill(getpid(), SIGKILL);
      return Status::OK();
    });
    try {
      Process(table_, role, ContextOver(disk)).Run();
    } catch (const std::exception& failure) {
      std::cerr << "process " << role << ": " << failure.what() << "\n";
      _exit(1);
    }
    _exit(0);
  }

  /// Only as fast as others die, so that it cannot starve a slow machine.
  void KillOne() {
    if (counts_["kills from outside"] * 4 > counts_["kills of writers"]) return;
    const auto victim =
        std::next(children_.begin(), static_cast<int>(random_() % children_.size()));
    kill(victim->first, SIGKILL);
    ++counts_["kills from outside"];
  }

  void Replay() {
    std::map<int64_t, std::pair<int, Json>> commits;
    for (int role = 0; role < kWriters; ++role) {
      for (const Json& entry : Journal(table_, role).Entries()) {
        EXPECT_TRUE(commits.try_emplace(entry["version"], role, entry).second)
            << "a version was given twice: " << entry;
      }
    }
    ASSERT_EQ(std::ssize(commits), kWriters * CommitsEach());
    SerialTable model;
    std::map<int64_t, Rows> states{{0, {}}};
    for (const auto& [version, commit] : commits) {
      const auto& [role, entry] = commit;
      const Json counts = Edit(role, entry["epoch"]).Apply(&model);
      ++counts_[entry["repeated"] ? "commits that landed before a kill" : "commits"];
      EXPECT_TRUE(entry["repeated"] || entry["counts"] == counts) << entry << " against " << counts;
      states[version] = RowsOf(model);
    }
    EXPECT_EQ(Sorted(table_.Read()), RowsOf(model));

    for (int role = kWriters; role < kProcesses; ++role) {
      for (const Json& entry : Journal(table_, role).Entries()) {
        if (entry.contains("rows")) {
          const Rows& expected = std::prev(states.upper_bound(entry["version"]))->second;
          ASSERT_EQ(entry["rows"].get<Rows>(), expected) << role << " at " << entry["version"];
          ++counts_[role == kScanner ? "scans compared" : "streamed versions compared"];
        } else {
          for (const auto& count : entry.items()) counts_[count.key()] += count.value().get<int>();
        }
      }
    }
  }

  const TabletsTable table_{SpecOf(kEditedColumns, "id", kLayout)};
  std::mt19937 random_{1};
  std::map<pid_t, int> children_;
};

TEST_F(Processes, EightAtOnceEqualTheirSerialExecution) {
  Run(false);
  for (const char* name : {"expiries", "scans compared", "streamed versions compared"}) {
    EXPECT_GT(counts_[name], 0) << name;
  }
}

TEST_F(Processes, NoKillLosesOrRepeatsACommit) {
  Run(true);
  EXPECT_GT(counts_["kills of writers"], 10);
}

}  // namespace
}  // namespace scantoken::test
