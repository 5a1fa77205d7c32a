#include "core/tablets/plan/describe.h"

#include <arrow/type.h>

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/tablets/keys/spec.h"
#include "core/tablets/plan/planner.h"

namespace scantoken::tablets {
namespace {

Result<Json> DescribeRanges(const Context& context, const Snapshot& snapshot) {
  const Definition& definition = snapshot.definition();
  const std::vector<std::string> names = definition.KeyNames();
  STK_ASSIGN(const std::vector<Range> ranges, snapshot.Ranges(context));
  Json bounds = Json::array();
  for (const Range& range : ranges) {
    Json json = RangeToJson(range.bounds, snapshot.partitioner().range_codec());
    if (range.hash != definition.hash) json["hash"] = HashSchemaToJson(range.hash, names);
    bounds.push_back(std::move(json));
  }
  return bounds;
}

Json DescribeTablet(const Snapshot& snapshot, const Tablet& tablet) {
  Json replicas = Json::array();
  for (const Replica& replica : snapshot.Replicas(tablet.nodes)) {
    if (replica.host.empty()) continue;
    replicas.push_back({{"host", replica.host},
                        {"location", replica.location},
                        {"role", replicas.empty() ? "leader" : "follower"}});
  }
  int64_t bytes = 0;
  for (const DataFile& file : tablet.files) bytes += file.LiveBytes();
  const Partition& partition = tablet.partition;
  return {{"id", std::to_string(tablet.id)},
          {"start_key", ToHex(partition.StartKey())},
          {"end_key", ToHex(partition.EndKey())},
          {"rows", tablet.live_rows()},
          {"replicas", std::move(replicas)},
          {"buckets", partition.buckets},
          {"range", RangeToJson(partition.range, snapshot.partitioner().range_codec())},
          {"files", tablet.files.size()},
          {"stored_bytes", bytes}};
}

}  // namespace

Result<Json> DescribeSnapshot(const Context& context, const Snapshot& snapshot) {
  const Definition& definition = snapshot.definition();
  Json nodes = Json::array();
  for (const Node& node : definition.nodes) {
    nodes.push_back(
        {{"host", node.host}, {"location", node.location}, {"uri", node.uri.Display()}});
  }
  STK_ASSIGN(Json ranges, DescribeRanges(context, snapshot));
  STK_ASSIGN(const std::vector<Tablet> all, snapshot.Tablets(context));
  Json tablets = Json::array();
  for (const Tablet& tablet : all) {
    STK_TRY(context.cancel.Check());
    tablets.push_back(DescribeTablet(snapshot, tablet));
  }
  return Json{{"format", kFormatName},
              {"table", snapshot.table().ToString()},
              {"table_id", ToHex(snapshot.table_id())},
              {"columns", ColumnsToJson(*definition.Schema())},
              {"snapshot", snapshot.version()},
              {"rows", snapshot.root().rows},
              {"primary_key", definition.KeyNames()},
              {"hash", HashSchemaToJson(definition.hash, definition.KeyNames())},
              {"range_columns", NamesToJson(definition.range_columns, definition.KeyNames())},
              {"ranges", std::move(ranges)},
              {"nodes", std::move(nodes)},
              {"replicas", definition.replicas},
              {"tablets", std::move(tablets)}};
}

}  // namespace scantoken::tablets
