// Three lines: a table, and the positions at which a range of its stream starts and ends. Each is
// put into a true offset and given a true checksum; one that is not a JSON object goes in as it is.

#include <map>
#include <nlohmann/json.hpp>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "tests/fuzz/reading.h"
#include "tests/fuzz/tables.h"
#include "tests/fuzz/target.h"

namespace scantoken::test {
namespace {

bool Served(const Status& status) {
  return Succeeded(status, {Code::kInvalidArgument, Code::kNeedsUpgrade, Code::kNotFound,
                            Code::kExpired, Code::kStale, Code::kLimitExceeded});
}

/// `model` with the members of `changes`.
std::string Sealed(const std::string& model, const std::string& changes) {
  const Result<Json> members = ParseJson(changes, "it");
  if (!members.ok() || !members->is_object()) return changes;
  Json json = Json::parse(model);
  json.update(*members);
  json.erase("checksum");
  const std::string sum = ToHex(Fingerprint(DumpJson(json)).substr(0, 8));
  json["checksum"] = sum;
  return DumpJson(json);
}

/// However small the steps from `start`, they reach `end` and give the same rows.
void CheckSteps(const Context& context, Stream& stream, const std::string& start,
                const std::string& end, const Rows& all) {
  const StepLimits limits{.rows = 1 + std::ssize(all) / 2, .files = 1, .ceiling = end};
  Rows rows;
  std::string offset = start;
  for (int steps = 0;; ++steps) {
    Require(steps < 100, "a stream reaches its ceiling");
    const std::string next = Ok(stream.NextOffset(context, offset, limits));
    if (next == offset) break;
    Append(&rows, Ok(ReadValid(context, stream, offset, next)));
    offset = next;
  }
  Require(Sorted(rows) == Sorted(all), "the steps through a range give just its rows");
}

bool Check(const Tables& tables, const std::string& path, const std::string& start,
           const std::string& end) {
  const Context& context = tables.context();
  const auto stream = tables.OpenStream(path, {{"resume", start}, {"hold", "fuzz"}});
  if (!Served(stream.status())) return false;
  const auto next = (*stream)->NextOffset(context, start, {.bytes = 1});
  if (Served(next.status())) Ok((*stream)->Plan(context, start, *next));
  const Result<Rows> rows = ReadValid(context, **stream, start, end);
  if (Served(rows.status())) CheckSteps(context, **stream, start, end, *rows);
  return Served((*stream)->Commit(context, end)) && rows.ok();
}

/// Every offset that small steps pass.
std::vector<std::string> OffsetsOf(const Context& context, Stream& stream) {
  std::vector<std::string> offsets = {Ok(stream.InitialOffset(context))};
  while (true) {
    const std::string next = Ok(stream.NextOffset(context, offsets.back(), {.rows = 5}));
    if (next == offsets.back()) return offsets;
    offsets.push_back(next);
  }
}

std::string PositionLine(const std::string& offset) {
  return "\n" + Json{{"position", Json::parse(offset)["position"]}}.dump();
}

}  // namespace

Target MakeTarget() {
  static Tables tables;
  tables.Keep();
  std::vector<std::string> seeds;
  std::map<std::string, std::string> models;
  for (const std::string path : kTablePaths) {
    for (const Options& options : {Options(), Options{{"start", "1"}}}) {
      if (!options.empty() && (path == "/parquet" || path == "/orc")) continue;
      const auto offsets = OffsetsOf(tables.context(), *Ok(tables.OpenStream(path, options)));
      models[path] = offsets.front();
      for (size_t i = 1; i < offsets.size(); ++i) {
        seeds.push_back(path + PositionLine(offsets[i / 2]) + PositionLine(offsets[i]));
      }
      seeds.push_back(path + "\n" + offsets[0] + "\n" + offsets[1]);
    }
  }
  return {Target::Layout::kText, seeds, [models](std::string_view input) {
            tables.Restore();
            const auto model = models.find(TakeLine(&input));
            if (model == models.end()) return false;
            const std::string start = Sealed(model->second, TakeLine(&input));
            return Check(tables, model->first, start, Sealed(model->second, TakeLine(&input)));
          }};
}

}  // namespace scantoken::test
