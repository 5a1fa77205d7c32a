#include "tests/threads/sample_table.h"

#include <arrow/adapters/orc/adapter.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

#include <filesystem>

namespace scantoken::test {
namespace {

constexpr int64_t kRowsInEach = 200;

void Must(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

std::shared_ptr<arrow::RecordBatch> RowsOf(const Ids& ids) {
  std::string json = "[";
  for (const int64_t id : ids) {
    const std::string number = std::to_string(id);
    json.append(json.size() == 1 ? "[" : ",[").append(number).append(",\"n");
    json.append(1, number.back()).append("\",[").append(number).append("]]");
  }
  const auto type =
      arrow::struct_({arrow::field("id", arrow::int64()), arrow::field("name", arrow::utf8()),
                      arrow::field("tags", arrow::list(arrow::int32()))});
  return *arrow::RecordBatch::FromStructArray(*arrow::json::ArrayFromJSONString(type, json + "]"));
}

void WriteFile(const std::string& path, bool is_orc, const Ids& ids) {
  const auto rows = *arrow::Table::FromRecordBatches({RowsOf(ids)});
  const auto file = *arrow::io::FileOutputStream::Open(path);
  if (is_orc) {
    const auto writer = *arrow::adapters::orc::ORCFileWriter::Open(file.get());
    Must(writer->Write(*rows));
    Must(writer->Close());
  } else {
    parquet::WriterProperties::Builder properties;
    properties.compression(arrow::Compression::SNAPPY)->enable_write_page_index();
    Must(parquet::arrow::WriteTable(*rows, arrow::default_memory_pool(), file, kRowsInEach / 2,
                                    properties.build()));
  }
  Must(file->Close());
}

}  // namespace

SampleTable::SampleTable(std::string format)
    : format_(std::move(format)),
      folder_(std::filesystem::temp_directory_path() / "scantoken-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
  const std::string table = path();
  std::filesystem::create_directory(table);
  if (format_ == "tablets") {
    const std::string spec = R"({"primary_key": ["id"], "columns": [{"name": "id", "type": "int64"},
        {"name": "name", "type": "string"}, {"name": "tags", "type": "list<int32>"}],
        "hash": [{"columns": ["id"], "buckets": 3}], "replicas": 2, "nodes": [
        {"host": "a", "uri": ")" +
                             folder_ + R"(/a"}, {"host": "b", "uri": ")" + folder_ + "/b\"}]}";
    Make(stk_table_free, stk_table_create, Client().get(), table.data(), table.size(), spec.data(),
         spec.size(), nullptr, nullptr);
  }
  for (int64_t id = 0; id < kRows; id += kRowsInEach) Add(id, id + kRowsInEach);
}

SampleTable::~SampleTable() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void SampleTable::Add(int64_t begin, int64_t end) const {
  if (format_ == "tablets") {
    const auto table = Open(Client(), path());
    Commit(table, Stage(table, Range(begin, end)));
    return;
  }
  const std::string name = "/" + std::to_string(begin) + "." + format_;
  WriteFile(folder_ + name, format_ == "orc", Range(begin, end));
  std::filesystem::rename(folder_ + name, path() + name);
}

Handle<stk_stages> Stage(const Handle<stk_table>& table, const Ids& ids,
                         const stk_options* options) {
  const auto writer = Make(stk_writer_free, stk_writer_new, table.get(), options, nullptr);
  ArrowSchema schema;
  ArrowArray batch;
  Must(arrow::ExportRecordBatch(*RowsOf(ids), &batch, &schema));
  Call(stk_writer_write, writer.get(), &schema, &batch);
  const std::string stage = Text(stk_writer_stage, writer.get());
  auto stages = Make(stk_stages_free, stk_stages_new);
  Call(stk_stages_add, stages.get(), reinterpret_cast<const uint8_t*>(stage.data()), stage.size());
  return stages;
}

Handle<stk_commit> Commit(const Handle<stk_table>& table, const Handle<stk_stages>& stages) {
  return Make(stk_commit_free, stk_table_commit, table.get(), stages.get(), nullptr, nullptr);
}

}  // namespace scantoken::test
