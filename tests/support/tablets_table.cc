#include "tests/support/tablets_table.h"

#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/io/storage.h"

namespace scantoken::test {

std::string SpecOf(const std::string& columns, const std::string& key, const std::string& more) {
  Json list = ColumnsToJson(*MakeSchema(columns));
  for (Json& column : list) column.erase("nullable");
  return R"({"columns": )" + list.dump() + R"(, "primary_key": )" + Json(Split(key, ',')).dump() +
         (more.empty() ? "" : ", ") + more + "}";
}

TabletsTable::TabletsTable(const std::string& spec) {
  std::string text = spec;
  for (size_t at = 0; (at = text.find("$DIR", at)) != std::string::npos;) {
    text.replace(at, 4, folder());
  }
  table_ = Ok(CreateTable(context_, path(), text));
  editor_ = Ok(table_->Editor());
}

int64_t TabletsTable::Write(const BatchPtr& batch, const std::string& mode) const {
  const auto writer = Ok(editor_->NewWriter(context_, Ok(WriteConfig::Parse({{"mode", mode}}))));
  Ok(writer->Write(batch));
  return Ok(editor_->Commit(context_, {Ok(writer->Stage())}, {})).version;
}

int64_t TabletsTable::Delete(const std::string& filter) const {
  return Ok(editor_->Delete(context_, Where(filter), {})).version;
}

int64_t TabletsTable::Alter(const std::string& changes) const {
  return Ok(editor_->Alter(context_, changes)).version;
}

int64_t TabletsTable::SplitTablet(size_t index, const std::string& at) const {
  return Alter(R"({"action": "split-tablet", "id": )" + Describe()["tablets"][index]["id"].dump() +
               (at.empty() ? "" : R"(, "at": )" + at) + "}");
}

void TabletsTable::ForgetHistory() const {
  Ok(editor_->Compact(context_, {}));
  Ok(editor_->Expire(context_, {{"older_than", "0s"}}));
}

Json TabletsTable::Describe() const { return Ok(table_->Describe(context_)); }

Tokens TabletsTable::Plan(const Options& options, const std::string& filter) const {
  return Ok(TokensOf(*Ok(PlanScan(context_, *table_, options, Where(filter)))));
}

Rows TabletsTable::Read(const Options& options, const std::string& filter) const {
  return Ok(ReadTokens(Plan(options, filter), context_));
}

BatchPtr IntegerRows(const std::vector<std::string>& names, int64_t count,
                     const std::function<int64_t(int64_t, size_t)>& cell) {
  arrow::FieldVector fields;
  std::vector<ArrayPtr> columns;
  for (const std::string& name : names) {
    std::vector<int64_t> values(count);
    for (int64_t row = 0; row < count; ++row) values[row] = cell(row, fields.size());
    fields.push_back(arrow::field(name, arrow::int64()));
    columns.push_back(
        std::make_shared<arrow::Int64Array>(count, arrow::Buffer::FromVector(std::move(values))));
  }
  return arrow::RecordBatch::Make(arrow::schema(fields), count, columns);
}

std::vector<std::string> DataFilesIn(const std::string& folder) {
  std::vector<std::string> paths;
  for (const FileInfo& entry : Ok(LocalFileSystem()->List(Ok(Uri::Parse(folder))))) {
    const std::string path = folder + "/" + entry.name;
    if (entry.is_directory) Append(&paths, DataFilesIn(path));
    if (path.ends_with(".parquet")) paths.push_back(path);
  }
  return paths;
}

}  // namespace scantoken::test
