#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "cli/commands/commands.h"
#include "cli/reading.h"
#include "cli/signals.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

void SleepUnlessStopped(milliseconds duration) {
  const auto start = Clock::now();
  while (!StopRequested()) {
    const auto left = duration - std::chrono::duration_cast<milliseconds>(Clock::now() - start);
    if (left <= milliseconds(0)) return;
    std::this_thread::sleep_for(std::min(left, milliseconds(20)));
  }
}

/// How far a consumer has come.
struct Position {
  /// Batches with output so far, which numbers the next one's file.
  int64_t batches = 0;
  std::string offset;
  /// The end of a batch that was begun, so that a restart repeats exactly that batch.
  std::string pending;
};

/// The state directory, which one process uses at a time.
class State {
 public:
  explicit State(const std::string& folder) {
    MakeFolders(folder);
    folder_ = RealPath(folder);
    const std::string path = folder_ + "/lock";
    lock_ = Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (lock_.get() < 0) throw SystemFailure("create", path);
    for (bool told = false; flock(lock_.get(), LOCK_EX | LOCK_NB) != 0; told = true) {
      if (errno != EWOULDBLOCK) throw SystemFailure("lock", path);
      if (!told) Note("waiting for another stream that uses " + folder);
      SleepUnlessStopped(milliseconds(100));
      ThrowIfStopped();
    }
    RemoveAbandonedFiles(folder_);
  }

  [[nodiscard]] std::string log_folder() const { return folder_ + "/files"; }
  [[nodiscard]] std::string position_file() const { return folder_ + "/offset"; }

  /// The folder's name, and a hash of its path to tell it from others of that name.
  [[nodiscard]] std::string HoldName() const {
    uint32_t hash = 2'166'136'261;
    for (const unsigned char c : folder_) hash = (hash ^ c) * 16'777'619;
    std::string name = folder_.substr(folder_.rfind('/') + 1, 40);
    for (char& c : name) c = std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '-';
    return "stream-" + name + "-" + std::to_string(hash);
  }

  [[nodiscard]] std::optional<Position> Load() const {
    if (!Exists(position_file())) return std::nullopt;
    const std::vector<std::string> lines = SplitAt(ReadTextFile(position_file()), '\n');
    if (lines.size() != 4 || lines[1].empty() || lines[1].size() > 18 ||
        !std::all_of(lines[1].begin(), lines[1].end(), IsDigit)) {
      throw Failure(STK_INVALID_ARGUMENT, position_file() +
                                              " is damaged; restore it, or start over with a new "
                                              "--state folder");
    }
    return Position{std::stoll(lines[1]), lines[0], lines[2]};
  }

  void Save(const Position& position) const {
    PublishFile(position_file(), position.offset + "\n" + std::to_string(position.batches) + "\n" +
                                     position.pending + "\n");
  }

 private:
  std::string folder_;
  Descriptor lock_;
};

Owned<stk_stream> OpenStream(const stk_table* table, Settings settings, const stk_filter* filter,
                             const State& state) {
  const auto saved = state.Load();
  if (saved) settings.Add("resume", saved->offset);
  try {
    return Make<stk_stream>(stk_stream_new, table, ToOptions(settings).get(), filter,
                            SignalCancel());
  } catch (const Failure& failure) {
    throw saved ? failure.At("cannot resume from " + state.position_file()) : failure;
  }
}

/// Refuses a path that a listing of the `table` folder would take for its data.
void CheckOutside(std::string_view table, const char* flag, const std::string& path) {
  Accept(table, "file://");
  std::error_code unknown;
  const auto resolved = [&](const std::filesystem::path& given) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(given, unknown), unknown);
  };
  const std::filesystem::path way = resolved(path).lexically_relative(resolved(table));
  if (path == "-" || way.empty() || !IsFolder(std::string(table))) return;
  // A way out of the table begins with `..`, so it passes for hidden too.
  for (const std::string name : way) {
    if (name != "." && name.find_first_of("_.") == 0 && name.find('=') == name.npos) return;
  }
  throw UsageError(std::string(flag) + " " + Quoted(path) +
                   " is inside the table, so the stream would read what it writes; move it, or "
                   "begin its name with _");
}

class Follower {
 public:
  Follower(const stk_client* client, const stk_stream* stream, const State& state,
           const OutputConfig& config, const Settings& limits)
      : client_(client),
        stream_(stream),
        state_(state),
        config_(config),
        limits_(limits),
        schema_(MakeSchema(stk_stream_schema, stream)) {
    if (config.path != "-" && (config.path.ends_with('/') || IsFolder(config.path))) {
      MakeFolders(config.path);
      RemoveAbandonedFiles(config.path);
    } else {
      if (config.path != "-") RemoveAbandonedFiles(FolderOf(config.path));
      output_.emplace(config, schema_);
    }
    if (auto saved = state.Load()) {
      position_ = std::move(*saved);
    } else {
      position_.offset = MakeText(stk_stream_initial_offset, stream, SignalCancel());
      state.Save(position_);
    }
    saved_offset_ = position_.offset;
    CommitSavedOffset();
  }

  void Follow(bool once, milliseconds poll) {
    constexpr std::chrono::minutes kHoldRenewal(1);
    // Without a ceiling, a table that is written fast enough would never be caught up with.
    if (once) limits_.Add("ceiling", NextOffset({}));
    while (!StopRequested()) {
      if (Advance()) continue;
      if (once) break;
      if (Clock::now() - committed_at_ > kHoldRenewal) CommitSavedOffset();
      SleepUnlessStopped(poll);
    }
    if (output_) {
      output_->Finish();
      output_->Flush();
    }
    if (position_.offset != saved_offset_) Commit();
    if (config_.stats) totals_.Print(rows_);
  }

 private:
  [[nodiscard]] std::string NextOffset(const Settings& limits) const {
    const std::string& start = position_.offset;
    return MakeText(stk_stream_next_offset, stream_, start.data(), start.size(),
                    ToOptions(limits).get(), nullptr);
  }

  /// Writes one batch. False if nothing is new.
  bool Advance() {
    const std::string& start = position_.offset;
    const std::string end = position_.pending.empty() ? NextOffset(limits_) : position_.pending;
    if (end == start) return false;
    const auto scan = Make<stk_scan>(stk_stream_scan, stream_, start.data(), start.size(),
                                     end.data(), end.size(), nullptr);
    if (output_) {
      Read(scan.get(), *output_);
    } else if (stk_scan_token_count(scan.get()) != 0) {
      position_.pending = end;
      state_.Save(position_);
      WriteBatchFile(scan.get());
    }
    position_.offset = end;
    position_.pending.clear();
    if (output_ && !output_->delivers_as_it_goes()) return true;
    if (output_) output_->Flush();
    Commit();
    return true;
  }

  void Read(const stk_scan* scan, Output& output) {
    Progress progress("reading", !output.prints_on_terminal());
    const int64_t before = output.rows();
    ReadScan({client_, output, totals_, progress, stk_scan_estimated_rows(scan)}, scan);
    rows_ += output.rows() - before;
  }

  void WriteBatchFile(const stk_scan* scan) {
    std::array<char, 24> number{};
    std::snprintf(number.data(), number.size(), "%010lld",
                  static_cast<long long>(position_.batches) + 1);
    OutputConfig config = config_;
    config.path += "/batch-" + std::string(number.data()) + "." + config.format;
    Output file(config, schema_);
    Read(scan, file);
    if (file.rows() == 0) return;
    file.Finish();
    ++position_.batches;
  }

  /// Our own record comes first: history must stay until we know that we are past it.
  void Commit() {
    state_.Save(position_);
    saved_offset_ = position_.offset;
    CommitSavedOffset();
  }

  void CommitSavedOffset() {
    try {
      Call(stk_stream_commit, stream_, saved_offset_.data(), saved_offset_.size(), nullptr);
    } catch (const Failure& failure) {
      throw failure.At(state_.position_file());
    }
    committed_at_ = Clock::now();
  }

  const stk_client* client_;
  const stk_stream* stream_;
  const State& state_;
  OutputConfig config_;
  Settings limits_;
  SchemaPtr schema_;
  /// Absent when each batch has a file of its own.
  std::optional<Output> output_;
  Position position_;
  std::string saved_offset_;
  Clock::time_point committed_at_;
  Totals totals_;
  int64_t rows_ = 0;
};

}  // namespace

void RunStream(Request& request) {
  Settings& settings = request.settings;
  OutputConfig config = OutputConfig::Take(settings);
  config.threads = ThreadsOf(settings);
  const auto folder = settings.TakeText("state");
  if (!folder) throw UsageError("stream needs --state DIR, a folder to keep its place in");
  const bool once = settings.TakeFlag("once");
  const bool holds = !settings.TakeFlag("no_hold");
  const milliseconds poll = settings.TakeDuration("poll").value_or(milliseconds(500));
  Settings limits = settings.Take({"max_rows", "max_bytes", "max_files"});
  // A signal lets the batch end, so a batch must not be the whole of a large table.
  if (limits.entries().empty()) limits.Add("max_rows", "1000000");

  const auto client = OpenClient(settings);
  const auto filter = TakeFilter(settings);
  std::vector<std::string> roots = Settings(settings).TakeAll("path");
  roots.push_back(request.operands.front());
  const auto table = OpenTable(client.get(), request);
  const bool is_files = (stk_table_capabilities(table.get()) & STK_CAN_TIME_TRAVEL) == 0;
  for (size_t i = 0; is_files && i < roots.size(); ++i) {
    CheckOutside(roots[i], "--state", *folder);
    CheckOutside(roots[i], "--to", config.path);
  }
  const State state(*folder);
  if (is_files) {
    if (!settings.Has("state_dir")) settings.Add("state_dir", state.log_folder());
  } else if (holds && !settings.Has("hold")) {
    settings.Add("hold", state.HoldName());
  }
  const auto stream = OpenStream(table.get(), settings, filter.get(), state);
  FinishWritesOnStop();
  Follower(client.get(), stream.get(), state, config, limits).Follow(once, poll);
}

}  // namespace scantoken::cli
