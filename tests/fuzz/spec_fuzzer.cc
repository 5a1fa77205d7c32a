// A line that names a kind of text, and then such a text: a table's spec, changes to a table,
// options, or a type's name and a value of that type.

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <map>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/tablets/keys/spec.h"
#include "core/tablets/store/records.h"
#include "core/token/schema_codec.h"
#include "tests/fuzz/reading.h"
#include "tests/fuzz/tables.h"
#include "tests/fuzz/target.h"
#include "tests/support/random_data.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

bool Parsed(const Status& status) {
  return Succeeded(status, {Code::kInvalidArgument, Code::kLimitExceeded});
}

/// For text that may also name a place, a column or a version.
bool Served(const Status& status) {
  return Succeeded(status, {Code::kInvalidArgument, Code::kLimitExceeded, Code::kUnsupported,
                            Code::kNotFound, Code::kAlreadyExists, Code::kPermissionDenied});
}

Rows ReadAll(const Context& context, Table& table) {
  Require(!DumpJson(Ok(table.Describe(context))).empty(), "a table can be described");
  return Ok(ReadValid(context, *Ok(PlanScan(context, table, {{"fault_tolerant", "true"}}))));
}

bool CheckSpec(const Tables& tables, std::string_view text) {
  const auto spec = tablets::ParseTableSpec(text);
  if (!Succeeded(spec.status(), {Code::kInvalidArgument, Code::kLimitExceeded})) return false;
  int64_t tablet_count = 0;
  for (const tablets::Range& range : spec->ranges) {
    Require(tablets::DecodeRange(tablets::EncodeRange(range)) == range, "a range round-trips");
    tablet_count += tablets::BucketCombinations(range.hash);
  }
  if (tablet_count > 50) return true;

  const Context& context = tables.context();
  const auto table = CreateTable(context, "/new", text);
  if (!Served(table.status())) return false;
  const SchemaPtr schema = Ok((*table)->Schema(context));
  Require(schema->Equals(*spec->definition.Schema()), "a table has the columns of its spec");
  Random random(text.size());
  const BatchPtr row = RandomBatch(random, schema, 1);
  const auto editor = Ok((*table)->Editor());
  const Status written = [&] {
    STK_ASSIGN(const auto writer, editor->NewWriter(context, {}));
    STK_TRY(writer->Write(row));
    STK_ASSIGN(const std::string stage, writer->Stage());
    return editor->Commit(context, {stage}, {}).status();
  }();
  // The row may lie outside every range.
  const Rows expected = Served(written) ? RowTexts({row}) : Rows();
  Require(ReadAll(context, **table) == expected, "a table holds what was written");
  return true;
}

bool CheckAlter(const Tables& tables, std::string_view text) {
  // A range of many buckets is only slow.
  for (const std::string& part : Split(text, ':')) {
    if (const int64_t number = std::atoll(part.c_str()); number > 50 && number <= 100'000) {
      return false;
    }
  }
  const Context& context = tables.context();
  const auto table = Ok(tables.Open("/spread"));
  static const size_t count = ReadAll(context, *table).size();
  if (!Served(Ok(table->Editor())->Alter(context, text).status())) return false;
  const size_t left = ReadAll(context, *table).size();
  const bool drops_rows = DumpJson(Ok(ParseJson(text, "it"))).find("drop-range") != text.npos;
  Require(drops_rows ? left <= count : left == count, "only dropping a range takes rows away");
  return true;
}

/// From lines of KEY=VALUE.
Options OptionsOf(std::string_view text) {
  Options options;
  for (const std::string& line : Split(text, '\n')) {
    const size_t equals = line.find('=');
    if (equals != line.npos) options.emplace_back(line.substr(0, equals), line.substr(equals + 1));
  }
  return options;
}

bool CheckScan(const Tables& tables, std::string_view text) {
  const std::string path = TakeLine(&text) == "files" ? "/parquet" : "/spread";
  const auto scan = PlanScan(tables.context(), *Ok(tables.Open(path)), OptionsOf(text));
  return Served(scan.status()) &&
         Succeeded(ReadValid(tables.context(), **scan).status(), {Code::kLimitExceeded});
}

bool CheckOpen(const Tables& tables, std::string_view text) {
  const Status status = [&] {
    STK_ASSIGN(const auto table, OpenTable(tables.context(), "/parquet", OptionsOf(text)));
    STK_TRY(table->Describe(tables.context()));
    STK_ASSIGN(const auto scan, PlanScan(tables.context(), *table, {}));
    return ReadValid(tables.context(), *scan).status();
  }();
  // The options may name a file of another format.
  return CodeOf(status) != Code::kCorrupt && Served(status);
}

bool CheckSettings(const Tables& /*tables*/, std::string_view text) {
  const Options options = OptionsOf(text);
  int accepted = 0;
  for (const Status& status :
       {StreamConfig::Parse(options, {}).status(), StepLimits::Parse(options).status(),
        WriteConfig::Parse(options).status(), CommitConfig::Parse(options).status()}) {
    accepted += Served(status) ? 1 : 0;
  }
  return accepted > 0;
}

bool CheckValue(const Tables& /*tables*/, std::string_view text) {
  const Result<TypePtr> type = ParseTypeName(TakeLine(&text));
  if (!Parsed(type.status())) return false;
  Require(Ok(ParseTypeName(TypeName(**type)))->Equals(**type), "a type's name round-trips");
  const arrow::Schema schema({arrow::field("c", *type)});
  FlatBuilder builder;
  const auto encoded = EncodeSchema(builder, schema);
  if (!Parsed(encoded.status())) return false;
  const std::string bytes = FinishFlat(builder, *encoded);
  Require(Ok(DecodeSchema(VerifyFlat<fb::Schema>(bytes)))->Equals(schema), "a type round-trips");
  if (!IsOrdered(**type)) return true;
  const Result<Value> value = ParseValue(text, **type);
  if (!Parsed(value.status())) return false;
  Require(Ok(ParseValue(ValueText(*value, **type), **type)) == *value, "a value round-trips");
  return true;
}

bool CheckUri(const Tables& /*tables*/, std::string_view text) {
  if (const auto stored = Uri::ParseStored(text); stored.ok()) {
    Require(stored->ToString() == text, "a stored URI has one spelling");
  }
  const Result<Uri> uri = Uri::Parse(text);
  if (!Served(uri.status())) return false;
  Require(Ok(Uri::ParseStored(uri->ToString())) == *uri, "a URI round-trips");
  Require((uri->path() + "/").find("/../") == text.npos, "a URI has no '..'");
  return true;
}

bool CheckEncodings(const Tables& /*tables*/, std::string_view text) {
  if (const auto bytes = FromHex(text)) Require(ToHex(*bytes) == ToLower(text), "hex round-trips");
  if (const auto bytes = FromBase64(text)) {
    Require(FromBase64(ToBase64(*bytes)) == bytes, "base64 round-trips");
  }
  Require(IsUtf8(Printable(text)) && IsUtf8(Quote(text)), "messages are UTF-8");
  Require(!IsUtf8(text) || EqualsIgnoringCase(text, ToLower(text)), "case is ignored");
  return true;
}

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds = {
      "spec\n" + SpreadSpec(),
      "spec\n" + SpecOf("k:int64,v:map<string,list<bool>>", "k"),
      "spec\n" + SpecOf("d:date,b:binary,n:decimal(38,10),t:timestamp_ntz,s:int8", "d,b,n,t,s", R"(
          "hash": [{"columns": ["d", "s"], "buckets": 2}, {"columns": ["b"], "buckets": 3}],
          "range": {"columns": ["n", "b", "d", "t"],
                    "splits": [[1.5e3], ["2000", "00ff", "2026-01-31", "2026-01-31 10:00:00"]]})"),
      R"(spec
          {"columns": [{"name": "s", "type": "string", "nullable": false}, {"name": "\u00e9",
           "type": "float", "nullable": true}], "primary_key": ["s"], "range": {"columns": []}})",
      R"(alter
          [{"action": "add-column", "name": "c", "type": "list<date>"},
           {"action": "drop-column", "name": "load"},
           {"action": "rename-column", "name": "id", "new_name": "load"}])",
      R"(alter
          [{"action": "drop-range", "range": {"lower": [20], "upper": [40]}},
           {"action": "add-range", "range": {"lower": [10], "upper": [30],
                                             "hash": [{"columns": ["id"], "buckets": 3}]}}])",
      R"(alter
          [{"action": "split-tablet", "id": "5", "at": [23]}, {"action": "split-tablet", "id": 6}])",
      R"(alter
          [{"action": "add-node", "node": {"host": "w3", "location": "/r3", "uri": "/w3"}},
           {"action": "remove-node", "host": "w1"}])",
      "scan\ntablets\nlower_key=[\"h0\", 5]\n"
      "upper_key=[\"h3\", \"23\", \"1970-01-01 00:00:23\", 1.50]\nsnapshot=2\nsplit_size=1KiB",
      "scan\ntablets\nsnapshot=2030-01-01T00:00:00.123456789Z\nreplica_selection=leader\n"
      "fault_tolerant=true\nlimit=3\ncolumns=\"id\", place.y,TAGS",
      "scan\nfiles\ncolumns=day,place.x,host\nworkers=a,b\nbatch_rows=2\nbatch_bytes=1.5KB\n"
      "strings=view\nportable_types=true\nmax_token_size=4KiB\nquery_id=q\nsplit_size=900",
      "open\nformat=parquet\nschema=first\npartition_type=month=int8\nsettle_time=2s",
      "open\nschema=id:int64,load:double,place:struct<y:string,z:date>,day:date\n"
      "path=/parquet/day=2026-02-01",
      "settings\nstart=latest\nhold=h\nhold_lifetime=12h\nstate_dir=file:///state",
      "settings\nmax_rows=10\nmax_bytes=64MiB\nmax_files=2",
      "settings\nmode=upsert\nbuffer_size=1GB\nlease=250ms",
      "settings\nwriter_id=w\nepoch=7\noverwrite=false",
      "value\nSTRUCT<\"a b\": map<string, int64>, c:list<binary(3)>>\n",
      "uri\nfile:///a%20b/./c/../d/",
      "uri\ns3://bucket/key=1/x",
      "uri\n/a//b",
      "encodings\n00ffAB12",
      "encodings\nÉtéΣЖ==",
      "encodings\nU1RLTg=="};
  Random random(1);
  for (const TypePtr& type : OrderedTypes()) {
    const Value value = ValueAt(*RandomArray(random, type, 1, false)->data(), 0);
    seeds.push_back("value\n" + TypeName(*type) + "\n" + ValueText(value, *type));
  }
  return seeds;
}

}  // namespace

Target MakeTarget() {
  static Tables tables;
  tables.Keep();
  static const std::map<std::string, bool (*)(const Tables&, std::string_view)> checks = {
      {"spec", CheckSpec},         {"alter", CheckAlter},        {"scan", CheckScan},
      {"open", CheckOpen},         {"value", CheckValue},        {"uri", CheckUri},
      {"settings", CheckSettings}, {"encodings", CheckEncodings}};
  return {Target::Layout::kText, Seeds(), [](std::string_view input) {
            tables.Restore();
            const auto check = checks.find(TakeLine(&input));
            return check != checks.end() && check->second(tables, input);
          }};
}

}  // namespace scantoken::test
