#include "tests/fuzz/tables.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <nlohmann/json.hpp>

#include "tests/core/files_scan/tables.h"
#include "tests/support/feed.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

constexpr const char* kColumns =
    "id:int32,host:string,load:float64,time:timestamp,price:decimal(9,2),"
    "place:struct<x:int32,y:string>,tags:list<int64>";

BatchPtr SampleRows(int64_t begin, int64_t end) {
  Json rows = Json::array();
  for (int64_t id = begin; id < end; ++id) {
    const Json place = {{"x", id % 7}, {"y", "y" + std::to_string(id % 3)}};
    rows.push_back({id, "h" + std::to_string(id % 4),
                    id % 5 == 0 ? Json() : Json(static_cast<double>(id - begin) / 2),
                    id * 1'000'000, std::to_string(id % 3) + ".50", id % 6 == 0 ? Json() : place,
                    std::vector<int64_t>(id % 3, id)});
  }
  return MakeBatch(kColumns, rows.dump());
}

}  // namespace

std::string SpreadSpec() {
  return SpecOf(kColumns, "host,id,time,price", R"(
      "hash": [{"columns": ["host"], "buckets": 2, "seed": 7}],
      "range": {"columns": ["id"], "splits": [[10]],
                "bounds": [{"lower": [0], "upper": [20]},
                           {"lower": [20], "upper": [40],
                            "hash": [{"columns": ["host", "time"], "buckets": 2}]}]},
      "nodes": [{"host": "w1", "location": "/r1", "uri": "/w1"},
                {"host": "w2", "location": "/r2", "uri": "/w2"}], "replicas": 2)");
}

Tables::Tables() {
  AddFiles("parquet");
  AddFiles("orc");
  AddPlain();
  AddSpread();
}

void Tables::AddFiles(const std::string& kind) const {
  const auto add = [&](const std::string& name, const BatchPtr& rows) {
    const std::string path = RealPath("/" + kind + "/" + name + "." + kind);
    WriteFile(path, rows, {.row_group_rows = 8, .page_rows = 4});
    SetModifiedTime(path, 1'500'000'000);
    // Each file becomes an entry of its own in the stream's log.
    const auto stream = Ok(OpenStream("/" + kind));
    Ok(stream->NextOffset(context(), Ok(stream->InitialOffset(context())), {}));
  };
  add("day=2026-01-01/month=01/a", SampleRows(0, 20));
  add("day=2026-01-01/month=01/b", SampleRows(20, 25));
  add("day=2026-02-01/month=02/c",
      MakeBatch("id:int16,host:string,load:float32", R"([[30, "h0", 1.5], [31, null, null]])"));
}

void Tables::AddPlain() const {
  const auto editor = Ok(Ok(CreateTable(context(), "/plain", SpecOf(kColumns, "id")))->Editor());
  Ok(Write("/plain", 0, 24, "insert"));
  Ok(Write("/plain", 20, 28, "upsert"));
  Ok(editor->Delete(context(), Where("id IN (3, 4, 5, 9, 25)"), {.writer_id = "w", .epoch = 1}));
  Ok(editor->Hold(context(), "reader", {{"snapshot", "3"}}));
}

void Tables::AddSpread() const {
  const auto table = Ok(CreateTable(context(), "/spread", SpreadSpec()));
  const auto editor = Ok(table->Editor());
  Ok(Write("/spread", 4, 26, "insert"));
  const Json id = Ok(table->Describe(context()))["tablets"][0]["id"];
  Ok(editor->Alter(context(), R"([{"action": "add-column", "name": "extra", "type": "binary"},
      {"action": "split-tablet", "at": [7], "id": )" +
                                  id.dump() + "}]"));
  Ok(Write("/spread", 6, 9, "update"));
  Ok(editor->Alter(context(),
                   R"({"action": "drop-range", "range": {"lower": [10], "upper": [20]}})"));
}

Result<std::shared_ptr<Table>> Tables::Open(const std::string& path) const {
  return OpenTable(context(), path, {});
}

Result<Tokens> Tables::Plan(const std::string& path, const Options& options,
                            const std::string& filter) const {
  return Query{.path = path, .filter = filter, .scan = options, .context = context()}.Plan();
}

Result<std::shared_ptr<Stream>> Tables::OpenStream(const std::string& path, Options options,
                                                   const std::string& filter) const {
  options.emplace(options.begin(), "state_dir", "/state" + path);
  return test::OpenStream(path, options, filter, context());
}

Result<std::shared_ptr<TableEditor>> Tables::Editor(const std::string& path) const {
  STK_ASSIGN(const auto table, Open(path));
  return table->Editor();
}

Result<std::string> Tables::Stage(const std::string& path, int64_t begin, int64_t end,
                                  const std::string& mode) const {
  STK_ASSIGN(const auto editor, Editor(path));
  STK_ASSIGN(const auto writer,
             editor->NewWriter(context(), Ok(WriteConfig::Parse({{"mode", mode}}))));
  STK_TRY(writer->Write(SampleRows(begin, end)));
  return writer->Stage();
}

Status Tables::Write(const std::string& path, int64_t begin, int64_t end,
                     const std::string& mode) const {
  STK_ASSIGN(const std::string stage, Stage(path, begin, end, mode));
  STK_ASSIGN(const auto editor, Editor(path));
  return editor->Commit(context(), {stage}, {}).status();
}

}  // namespace scantoken::test
