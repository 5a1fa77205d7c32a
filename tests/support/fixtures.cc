#include "tests/support/fixtures.h"

#include <arrow/array/array_dict.h>
#include <arrow/array/array_nested.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/type.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "tests/support/check.h"

namespace scantoken::test {
namespace {

TypePtr StructOf(std::string_view columns) {
  return Ok(ParseTypeName("struct<" + std::string(columns) + ">"));
}

std::string CellText(const arrow::Array& array, int64_t row) {
  if (array.IsNull(row)) return "null";
  if (array.type_id() == arrow::Type::DICTIONARY) {
    const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
    return CellText(*coded.dictionary(), coded.GetValueIndex(row));
  }
  return Ok(array.GetScalar(row))->ToString();
}

}  // namespace

TempDir::TempDir() : path_(std::filesystem::temp_directory_path() / "scantoken-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  path_ = std::filesystem::canonical(path_);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::operator/(std::string_view relative) const {
  const std::filesystem::path path = std::filesystem::path(path_) / relative;
  std::filesystem::create_directories(path.parent_path());
  return path;
}

std::string ReadBytes(const std::string& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

void WriteBytes(const std::string& path, std::string_view bytes) {
  std::ofstream out(path, std::ios::binary | std::ios::trunc);
  if (!(out << bytes).flush()) throw std::runtime_error("cannot write " + path);
}

std::optional<std::string> CorpusPath() {
  const char* path = std::getenv("SCANTOKEN_CORPUS");
  if (path == nullptr || !std::filesystem::is_directory(path)) return std::nullopt;
  return std::filesystem::canonical(path);
}

SchemaPtr MakeSchema(std::string_view columns) {
  return arrow::schema(StructOf(columns)->fields());
}

ArrayPtr MakeArray(std::string_view type, std::string_view json) {
  return Ok(arrow::json::ArrayFromJSONString(Ok(ParseTypeName(type)), json));
}

BatchPtr MakeBatch(std::string_view columns, std::string_view json_rows) {
  return Ok(arrow::RecordBatch::FromStructArray(
      Ok(arrow::json::ArrayFromJSONString(StructOf(columns), json_rows))));
}

std::vector<std::string> RowTexts(const std::vector<BatchPtr>& batches) {
  std::vector<std::string> rows;
  for (const BatchPtr& batch : batches) {
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      std::string text;
      for (int column = 0; column < batch->num_columns(); ++column) {
        text += (column == 0 ? "" : "|") + CellText(*batch->column(column), row);
      }
      rows.push_back(std::move(text));
    }
  }
  return rows;
}

}  // namespace scantoken::test
