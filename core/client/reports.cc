// The JSON that describes scans and tokens, declared in client.h.

#include <arrow/type.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/client/client.h"
#include "core/client/registry.h"
#include "core/source/output.h"

namespace scantoken {
namespace {

void AddSpec(const ReadSpec& spec, const Estimate& estimate, Json& report) {
  Json& names = report["columns"] = Json::array();
  for (const auto& field : spec.projection->fields()) names.push_back(field->name());
  report["schema"] = ColumnsToJson(*OutputSchema(*spec.projection, spec.settings));
  report["filter"] = spec.filter.is_true() ? Json() : Json(spec.filter.ToString());
  report["limit"] = spec.settings.limit ? Json(*spec.settings.limit) : Json();
  report["estimated_rows"] = estimate.rows;
  report["estimated_bytes"] = estimate.bytes;
  if (!spec.settings.query_id.empty()) report["query_id"] = spec.settings.query_id;
}

Json ReplicasToJson(const std::vector<ReplicaHint>& hints) {
  constexpr std::array kRoles = {"leader", "follower", "cache"};
  Json replicas = Json::array();
  for (const ReplicaHint& hint : hints) {
    replicas.push_back({{"host", hint.host},
                        {"location", hint.location},
                        {"role", kRoles.at(static_cast<size_t>(hint.role))}});
  }
  return replicas;
}

}  // namespace

Result<Json> ExplainScan(const Scan& scan) {
  Json report = {{"tokens", scan.part_count()}};
  AddSpec(scan.spec(), scan.estimate(), report);
  report.update(scan.Explain());
  return report;
}

Result<Json> InspectToken(const Token& token) {
  const Part& part = token.part();
  STK_ASSIGN(const Format* format, FormatOf(part));
  Json report = {{"id", ToHex(token.id())},      {"root_id", ToHex(token.root_id())},
                 {"format", part.format},        {"table", part.table.ToString()},
                 {"size", token.bytes().size()}, {"can_resume", format->CanResume(part)}};
  AddSpec(part.spec, part.estimate, report);
  report["replicas"] = ReplicasToJson(part.replicas);
  report.update(format->Inspect(part));
  return report;
}

}  // namespace scantoken
