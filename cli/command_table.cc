// Each command's operands, flags and help.
#include "cli/command_line.h"
#include "cli/commands/commands.h"

namespace scantoken::cli {
namespace {

constexpr Operand kTable = {"TABLE", Operand::kOne, "The table's path or URI"};
constexpr Operand kTokens = {"TOKENS", Operand::kOptional,
                             "A file with one token a line (default: standard input)"};

constexpr Flag kFormat = {"format", "NAME",
                          "TABLE's format: parquet, orc or tablets (default: detected)"};
constexpr Flag kWhere = {"where", "FILTER", "A filter, or @FILE; rows must pass every one given"};
constexpr Flag kJson = {"json", nullptr, "Print one line of JSON"};
constexpr Flag kThreads = {"threads", "N", "Threads to use (default: all cores)"};
constexpr Flag kWriterId = {"writer_id", "NAME", "With --epoch, makes a retry harmless"};
constexpr Flag kEpoch = {"epoch", "N", "Nothing changes unless it is this writer's highest yet"};

FlagGroup Own(std::vector<Flag> flags) { return {"Options", std::move(flags)}; }

FlagGroup ScanFlags() {
  return {
      "Scan",
      {kFormat,
       {"columns", "A,B", "The columns to return (default: all)"},
       kWhere,
       {"lower_key", "JSON", "The first primary key, or a prefix, as in '[\"a\", 1]'"},
       {"upper_key", "JSON", "The primary key to stop before"},
       {"snapshot", "N|TIME|latest", "What to read, but not for stream (default: pin the newest)"},
       {"fault_tolerant", nullptr, "Read in key order, so that a token can resume"},
       {"limit", "N", "The most rows: in all for scan, in each token for plan"},
       {"split_size", "SIZE", "Stored bytes for each token, such as 64MiB"},
       {"max_token_size", "SIZE", "The largest that a token may be"},
       {"workers", "H1,H2", "Hosts to spread files over, as hints"}}};
}

FlagGroup OutputFlags() {
  return {"Output",
          {{"output", "FORMAT", "table, csv, jsonl, arrow, parquet, count or none"},
           {"to", "FILE", "A file that appears whole or not at all"},
           {"escape_formulas", nullptr, "Keep CSV text from being a spreadsheet formula"},
           {"stats", nullptr, "Print counters as JSON on standard error"}}};
}

FlagGroup InputFlags() {
  return {"Data files (each is detected unless given)",
          {{"input_format", "NAME", "csv, json, jsonl, parquet, orc or arrow"},
           {"encoding", "NAME", "Such as UTF-8, UTF-16LE or ISO-8859-2"},
           {"delimiter", "CHAR", "Between CSV fields; `tab` for a tab"},
           {"skip_lines", "N", "The lines above the header"},
           {"header", "A,B", "The columns of a CSV file that has no header"},
           {"decimal", "point|comma", "Settles 1.234 and 1,234"},
           {"date_order", "dmy|mdy|ymd", "Settles 03/04/2026"},
           {"first_year", "YEAR", "The earliest that a two-digit year can mean"},
           {"null", "WORD", "A word that means null, such as NA; '' for none in text"},
           {"trim", nullptr, "Remove spaces around unquoted text"},
           {"ignore_unknown", nullptr, "Leave out unnamed columns and those the table lacks"}}};
}

std::vector<Command> LoadingCommands() {
  return {
      {"create",
       RunCreate,
       "Make an empty tablets table",
       {kTable},
       {Own({{"spec", "FILE", "A JSON spec: columns, primary_key, hash, range, nodes, replicas"},
             {"like", "DATA", "Or take the columns from this data file"},
             {"key", "A,B", "With --like: the primary key"},
             {"hash", "A,B:N", "With --like: N hash buckets over these key columns"},
             {"type", "NAME=TYPE", "With --like: a column's type, in place of the guess"},
             {"dry_run", nullptr, "With --like: only print the spec"},
             kJson,
             kFormat}),
        InputFlags()},
       R"(Examples:
  scantoken create metrics --like metrics.csv --key host,time --hash host:8
  scantoken create metrics --like metrics.csv --key host,time --dry-run > spec.json
  scantoken create metrics --spec spec.json)"},
      {"write",
       RunWrite,
       "Load data files into a table, as one commit",
       {kTable,
        {"DATA", Operand::kMany, "CSV, JSON Lines, Parquet, ORC or Arrow; - is standard input"}},
       {Own({{"mode", "MODE", "insert (default), upsert, update, delete or overwrite"},
             {"rejects", "FILE", "Collect bad rows here, and write the others"},
             kWriterId,
             kEpoch,
             kThreads,
             kJson,
             kFormat}),
        InputFlags()},
       R"(Examples:
  scantoken write metrics january.csv february.parquet
  scantoken write metrics fixes.jsonl --mode upsert --writer-id nightly --epoch 20260304
  scantoken write metrics export.csv --date-order dmy --rejects bad.csv)"},
  };
}

std::vector<Command> ReadingCommands() {
  return {
      {"plan",
       RunPlan,
       "Print a scan's tokens, one a line",
       {kTable},
       {ScanFlags(), Own({kThreads})},
       R"(Examples:
  scantoken plan sales/ --columns id,total --where "day >= DATE '2026-01-01'" > tokens
  scantoken plan metrics --fault-tolerant --split-size 64MiB)"},
      {"read",
       RunRead,
       "Turn tokens into rows, in order",
       {kTokens},
       {Own({{"max_rows", "N", "Stop after this many rows"},
             {"checkpoint", "FILE", "On stopping, SIGTERM included, write tokens for the rest"}}),
        OutputFlags()},
       R"(Examples:
  head -1 tokens | scantoken read --output csv
  scantoken read tokens --max-rows 100000 --checkpoint tokens --to part-1.parquet)"},
      {"scan",
       RunScan,
       "Plan and read, on all cores",
       {kTable},
       {Own({kThreads}), ScanFlags(), OutputFlags()},
       R"(Examples:
  scantoken scan sales/ --where "total > 100" --limit 10
  scantoken scan sales/ --output count
  scantoken scan s3://bucket/sales --to sales.parquet -o s3.region=eu-west-1)"},
      {"stream",
       RunStream,
       "Follow a table's new files or changes",
       {kTable},
       {Own({{"state", "DIR", "The folder that keeps this stream's place (required)"},
             {"once", nullptr, "Stop when caught up"},
             {"start", "N|TIME|latest", "For a new state: only what comes after this"},
             {"poll", "DURATION", "How long to wait when nothing is new (default: 500ms)"},
             {"max_rows", "N", "Rows in one batch (default: 1000000)"},
             {"max_bytes", "SIZE", "Bytes in one batch"},
             {"max_files", "N", "Files in one batch"},
             {"no_hold", nullptr, "Write nothing to the table, and let its history expire"},
             kThreads}),
        ScanFlags(), OutputFlags()},
       R"(Examples:
  scantoken stream metrics --state state/ --output jsonl
  scantoken stream landing/ --state state/ --once --output parquet --to batches/

With a folder as --to, each batch is one file and no row is repeated after a crash.)"},
  };
}

std::vector<Command> LookingCommands() {
  return {
      {"inspect",
       RunInspect,
       "Print what each token holds, as JSON",
       {kTokens},
       {},
       "Example:\n  scantoken inspect tokens | jq -r '.replicas[0].host'"},
      {"split",
       RunSplit,
       "Cut each token into smaller ones",
       {kTokens},
       {Own({{"parts", "N", "The most tokens to make of each"},
             {"size", "SIZE", "Or the stored bytes for each, such as 16MiB"}})},
       "Example:\n  scantoken split rest --parts 8 > tokens"},
      {"narrow",
       RunNarrow,
       "Add a filter to tokens, and drop those that cannot match",
       {kTokens},
       {Own({kWhere})},
       "Example:\n  scantoken narrow tokens --where 'customer IN (7, 42)'"},
      {"explain",
       RunExplain,
       "Show what planning prunes, and each token's size and hosts",
       {kTable},
       {Own({kJson, kThreads}), ScanFlags()},
       "Example:\n  scantoken explain sales/ --where \"day = DATE '2026-03-04'\""},
      {"describe",
       RunDescribe,
       "Show a table's columns and layout",
       {kTable},
       {Own({kJson, kFormat, {"snapshot", "N|TIME", "As of this snapshot"}})},
       "Example:\n  scantoken describe metrics --json | jq '.tablets[].rows'"},
      {"history",
       RunHistory,
       "List a table's snapshots and holds",
       {kTable},
       {Own({kJson, kFormat})},
       "Example:\n  scantoken history metrics"},
  };
}

std::vector<Command> ChangingCommands() {
  return {
      {"delete",
       RunDelete,
       "Delete the rows that pass a filter",
       {kTable},
       {Own({kWhere, kWriterId, kEpoch, kJson, kFormat})},
       "Example:\n  scantoken delete metrics --where \"host = 'w3'\""},
      {"alter",
       RunAlter,
       "Change a table's columns, ranges, tablets or nodes",
       {kTable,
        {"ACTION", Operand::kOne, "add-column, drop-range or another of the examples"},
        {"FIRST", Operand::kOptional, "The action's first operand; JSON may be @FILE"},
        {"SECOND", Operand::kOptional, "Its second"}},
       {Own({kJson, kFormat})},
       R"(Examples:
  scantoken alter metrics add-column note string
  scantoken alter metrics rename-column note remark
  scantoken alter metrics drop-column remark
  scantoken alter metrics add-range '{"lower": ["2027-01-01"], "upper": ["2028-01-01"]}'
  scantoken alter metrics drop-range '{"lower": ["2027-01-01"], "upper": ["2028-01-01"]}'
  scantoken alter metrics split-tablet 3
  scantoken alter metrics split-tablet 3 '["2026-07-01"]'
  scantoken alter metrics add-node '{"host": "w4", "location": "/rack2", "uri": "/mnt/w4"}'
  scantoken alter metrics remove-node w1)"},
      {"hold",
       RunHold,
       "Keep a snapshot, and all later ones, from expiring",
       {kTable, {"NAME", Operand::kOptional, "The hold's name (default: default)"}},
       {Own({{"snapshot", "N|TIME", "The snapshot to keep (default: the newest)"},
             {"lifetime", "DURATION", "How long the hold lasts (default: 7d)"},
             {"release", nullptr, "Remove the hold"},
             kJson,
             kFormat})},
       R"(Examples:
  scantoken hold metrics audit --snapshot 12 --lifetime 30d
  scantoken hold metrics audit --release)"},
      {"compact",
       RunCompact,
       "Rewrite small, overlapping and partly deleted files",
       {kTable},
       {Own({kThreads, kJson, kFormat})},
       "Example:\n  scantoken compact metrics"},
      {"repair",
       RunRepair,
       "Check every replica, and restore missing or damaged ones",
       {kTable},
       {Own({kThreads, kJson, kFormat})},
       "Example:\n  scantoken repair metrics"},
      {"expire",
       RunExpire,
       "Forget old snapshots and remove their files",
       {kTable},
       {Own({{"older_than", "DURATION", "Time since it was superseded (default: 7d)"},
             kJson,
             kFormat})},
       "Example:\n  scantoken expire metrics --older-than 12h"},
      {"drop",
       RunDrop,
       "Remove a tablets table, its history and its replicas for good",
       {kTable},
       {Own({{"yes", nullptr, "Do it (required)"}, kJson, kFormat})},
       "Example:\n  scantoken drop metrics --yes"},
  };
}

}  // namespace

const std::vector<Command>& Commands() {
  static const std::vector<Command> commands = [] {
    std::vector<Command> all;
    for (const auto& some :
         {ReadingCommands(), LookingCommands(), LoadingCommands(), ChangingCommands()}) {
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }();
  return commands;
}

const FlagGroup& CommonFlags() {
  static const FlagGroup flags = {
      "Any command",
      {{"host", "NAME", "This machine's name, for reading the closest replica"},
       {"location", "PATH", "This machine's place, such as /rack1"},
       {"allow_root", "DIR", "Open no table data outside these folders or S3 prefixes"},
       {"remap", "FROM=TO", "Find under TO what tokens place under FROM"}}};
  return flags;
}

}  // namespace scantoken::cli
