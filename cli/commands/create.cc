#include <arrow/type.h>

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/destination.h"
#include "cli/input/batches.h"
#include "cli/input/guess.h"
#include "cli/input/table_type.h"
#include "cli/output/quoting.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

/// Writes the spec of a table that is like a data file.
class SpecMaker {
 public:
  SpecMaker(const std::string& path, Settings& settings) {
    const InputConfig config = InputConfig::Take(settings);
    const std::vector<std::string> key = settings.TakeList("key");
    if (key.empty()) throw UsageError("--like needs --key A,B: the columns that tell rows apart");
    const DataFile file(path, config.format, config.encoding);
    file_name_ = file.name();
    if (IsText(file)) {
      columns_ = GuessColumns(OpenText(file, config, key), config, key);
    } else {
      const SchemaPtr schema = OpenBatches(OpenDataClient(settings).get(), file).schema;
      for (const auto& field : schema->fields()) {
        columns_.push_back({field->name(), TableTypeName(*field->type())});
      }
    }
    if (columns_.empty()) throw Failure(STK_INVALID_ARGUMENT, file_name_ + " has no columns");
    for (const GuessedColumn& column : columns_) names_.push_back(column.name);
    key_ = Find(key);
    for (const std::string& type : settings.TakeAll("type")) SetType(type);
    for (const std::string& hash : settings.TakeAll("hash")) AddHash(hash);
  }

  [[nodiscard]] std::string Spec() const {
    std::vector<std::string> columns;
    for (size_t i = 0; i < columns_.size(); ++i) {
      const bool is_key = std::find(key_.begin(), key_.end(), i) != key_.end();
      columns.push_back("{\"name\": " + JsonString(names_[i]) + ", \"type\": " +
                        JsonString(columns_[i].type) + (is_key ? ", \"nullable\": false}" : "}"));
    }
    return "{\"columns\": [\n  " + Joined(columns, ",\n  ") +
           "],\n \"primary_key\": " + NameList(key_) +
           (hashes_.empty() ? "" : ",\n \"hash\": [" + Joined(hashes_, ", ") + "]") + "}\n";
  }

 private:
  [[nodiscard]] size_t FindOne(const std::string& name) const {
    if (const auto index = MatchName(name, names_)) return *index;
    throw Failure(STK_INVALID_ARGUMENT, file_name_ + " has no column " + Quoted(name) + ", only " +
                                            Shortened(Joined(names_, ", "), 300));
  }

  [[nodiscard]] std::vector<size_t> Find(const std::vector<std::string>& names) const {
    std::vector<size_t> indexes;
    for (const std::string& name : names) indexes.push_back(FindOne(name));
    return indexes;
  }

  [[nodiscard]] std::string NameList(const std::vector<size_t>& indexes) const {
    std::vector<std::string> names;
    for (const size_t index : indexes) names.push_back(JsonString(names_[index]));
    return "[" + Joined(names, ", ") + "]";
  }

  void SetType(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == text.npos) throw UsageError("--type takes NAME=TYPE, such as zip=string");
    columns_[FindOne(text.substr(0, equals))].type = text.substr(equals + 1);
  }

  void AddHash(const std::string& text) {
    const size_t colon = text.rfind(':');
    if (colon == text.npos) throw UsageError("--hash takes COLUMNS:BUCKETS, such as host:8");
    Settings buckets;
    buckets.Add("hash", text.substr(colon + 1));
    hashes_.push_back("{\"columns\": " + NameList(Find(SplitAt(text.substr(0, colon), ','))) +
                      ", \"buckets\": " + std::to_string(buckets.TakeInteger("hash", 1).value()) +
                      "}");
  }

  std::string file_name_;
  std::vector<GuessedColumn> columns_;
  std::vector<std::string> names_;
  std::vector<size_t> key_;
  std::vector<std::string> hashes_;
};

}  // namespace

void RunCreate(Request& request) {
  Settings& settings = request.settings;
  const bool as_json = settings.TakeFlag("json");
  const bool dry_run = settings.TakeFlag("dry_run");
  const auto spec_path = settings.TakeText("spec");
  const auto like = settings.TakeText("like");
  if (spec_path.has_value() == like.has_value()) {
    throw UsageError("create needs either --spec FILE or --like DATA --key A,B");
  }
  if (!like && (dry_run || settings.Has("key") || settings.Has("hash") || settings.Has("type"))) {
    throw UsageError("--key, --hash, --type and --dry-run go with --like, not with --spec");
  }
  Progress progress("creating");
  const std::string spec = like ? SpecMaker(*like, settings).Spec() : ReadTextFile(*spec_path);
  if (dry_run) {
    progress.Stop();
    return Print(spec);
  }
  const auto client = OpenClient(settings);
  const std::string& uri = request.operands.front();
  const auto table =
      Make<stk_table>(stk_table_create, client.get(), uri.data(), uri.size(), spec.data(),
                      spec.size(), ToOptions(settings).get(), SignalCancel());
  FinishWritesOnStop();
  const std::string report = MakeText(stk_table_describe, table.get(), nullptr);
  progress.Stop();
  Print(as_json ? JsonLine(report) : ReadableReport(report, "tablets"));
}

}  // namespace scantoken::cli
