#include "tests/support/sample_parquet.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

#include <string>

namespace {

arrow::Status Write(const char* path, int64_t first_id, int64_t rows) {
  arrow::Int64Builder ids;
  arrow::StringBuilder names;
  for (int64_t id = first_id; id < first_id + rows; ++id) {
    ARROW_RETURN_NOT_OK(ids.Append(id));
    ARROW_RETURN_NOT_OK(id % 10 == 9 ? names.AppendNull()
                                     : names.Append("n" + std::to_string(id % 100)));
  }
  arrow::ArrayVector columns(2);
  ARROW_RETURN_NOT_OK(ids.Finish(columns.data()));
  ARROW_RETURN_NOT_OK(names.Finish(&columns[1]));
  const auto schema =
      arrow::schema({arrow::field("id", arrow::int64()), arrow::field("name", arrow::utf8())});
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::FileOutputStream::Open(path));
  ARROW_RETURN_NOT_OK(parquet::arrow::WriteTable(*arrow::Table::Make(schema, columns),
                                                 arrow::default_memory_pool(), file, 1000));
  return file->Close();
}

}  // namespace

int write_sample_parquet(const char* path, int64_t first_id, int64_t rows) {
  return Write(path, first_id, rows).ok() ? 0 : 1;
}
