#include "cli/output/output.h"

#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <unistd.h>

#include "cli/text.h"

namespace scantoken::cli {
namespace {

std::string DefaultFormat(const std::string& path) {
  if (path == "-") return isatty(STDOUT_FILENO) != 0 ? "table" : "csv";
  const std::string extension = Lowercase(path.substr(path.rfind('.') + 1));
  if (extension == "parquet") return "parquet";
  if (extension == "arrow" || extension == "arrows") return "arrow";
  if (extension == "jsonl" || extension == "ndjson" || extension == "json") return "jsonl";
  for (const char* other : {"orc", "avro", "feather", "tsv", "xls", "xlsx", "gz", "zst", "zip"}) {
    if (extension != other) continue;
    throw UsageError("--to: no output format is ." + extension + "; choose one with --output");
  }
  return "csv";
}

std::unique_ptr<Sink> MakeSink(const OutputConfig& config, const SchemaPtr& schema,
                               Destination& out) {
  const std::string& format = config.format;
  if ((format == "arrow" || format == "parquet") && out.is_terminal()) {
    throw UsageError("--output " + format + " is not for a terminal; add --to FILE, or pipe it");
  }
  if (format == "arrow") return MakeArrowSink(schema ? schema : arrow::schema({}), out);
  if (format == "parquet" && !schema) {
    throw Failure(STK_INVALID_ARGUMENT,
                  "there is no token to give the Parquet file its columns; skip the read when "
                  "the plan is empty, or use `scantoken scan`");
  }
  if (!schema || !config.needs_values()) return nullptr;
  if (format == "parquet") return MakeParquetSink(schema, config.threads, out);
  if (format == "jsonl") return MakeJsonLinesSink(schema, out);
  if (format == "table") return MakeTableSink(schema, out);
  return MakeCsvSink(schema, {TextStyle::kCsv, out.is_terminal(), config.escape_formulas}, out);
}

}  // namespace

OutputConfig OutputConfig::Take(Settings& settings) {
  OutputConfig config;
  config.path = settings.TakeText("to").value_or("-");
  const auto format =
      settings.TakeChoice("output", {"table", "csv", "jsonl", "arrow", "parquet", "count", "none"});
  config.format = format ? *format : DefaultFormat(config.path);
  config.stats = settings.TakeFlag("stats");
  config.escape_formulas = settings.TakeFlag("escape_formulas");
  if (config.escape_formulas && config.format != "csv") {
    throw UsageError("--escape-formulas is for --output csv");
  }
  return config;
}

Output::Output(OutputConfig config, SchemaPtr schema)
    : config_(std::move(config)),
      schema_(std::move(schema)),
      destination_(config_.path),
      sink_(MakeSink(config_, schema_, destination_)) {}

bool Output::prints_on_terminal() const {
  return destination_.is_terminal() && config_.needs_values();
}

bool Output::delivers_as_it_goes() const {
  return !destination_.is_atomic() && config_.format != "parquet" && config_.format != "count";
}

Chunk Output::Prepare(ArrowArray* batch) const {
  Chunk chunk{.rows = batch->length};
  if (!sink_) {
    batch->release(batch);
    return chunk;
  }
  chunk.batch = Check(arrow::ImportRecordBatch(batch, schema_), "cannot take a batch");
  sink_->Prepare(chunk);
  return chunk;
}

void Output::Write(Chunk chunk, int64_t most_rows) {
  if (chunk.rows > most_rows) {
    chunk.rows = most_rows;
    if (sink_) {
      chunk.batch = chunk.batch->Slice(0, most_rows);
      sink_->Prepare(chunk);
    }
  }
  if (sink_) sink_->Write(chunk);
  rows_ += chunk.rows;
  if (!destination_.is_atomic()) destination_.Flush();
}

void Output::Flush() {
  if (sink_) sink_->Flush();
  destination_.Sync();
}

void Output::Finish() {
  if (sink_) sink_->Finish();
  if (config_.format == "count") destination_.Write(std::to_string(rows_) + "\n");
  destination_.Publish();
}

}  // namespace scantoken::cli
