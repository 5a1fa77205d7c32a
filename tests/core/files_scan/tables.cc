#include "tests/core/files_scan/tables.h"

#include <arrow/adapters/orc/adapter.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/type_traits.h>
#include <fcntl.h>
#include <parquet/arrow/writer.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

namespace scantoken::test {
namespace {

void WriteParquet(const arrow::Table& table, const std::shared_ptr<arrow::io::OutputStream>& file,
                  const FileLayout& layout) {
  parquet::WriterProperties::Builder builder;
  builder.write_batch_size(layout.page_rows)->max_rows_per_page(layout.page_rows);
  if (!layout.dictionary) builder.disable_dictionary();
  if (!layout.page_index) builder.disable_write_page_index();
  if (layout.page_v2) builder.data_page_version(parquet::ParquetDataPageVersion::V2);
  if (layout.compressed) builder.compression(arrow::Compression::SNAPPY);
  for (const auto& field : layout.newer_encodings ? table.fields() : arrow::FieldVector()) {
    const arrow::Type::type id = field->type()->id();
    if (arrow::is_integer(id))
      builder.encoding(field->name(), parquet::Encoding::DELTA_BINARY_PACKED);
    if (arrow::is_floating(id))
      builder.encoding(field->name(), parquet::Encoding::BYTE_STREAM_SPLIT);
    if (arrow::is_binary_like(id))
      builder.encoding(field->name(), parquet::Encoding::DELTA_BYTE_ARRAY);
  }
  Ok(parquet::arrow::WriteTable(table, arrow::default_memory_pool(), file, layout.row_group_rows,
                                builder.build()));
}

void WriteOrc(const arrow::Table& table, arrow::io::OutputStream* file, const FileLayout& layout) {
  arrow::adapters::orc::WriteOptions options;
  options.batch_size = std::clamp<int64_t>(table.num_rows(), 1, layout.row_group_rows);
  options.stripe_size = 1;  // Each batch ends a stripe.
  const auto writer = Ok(arrow::adapters::orc::ORCFileWriter::Open(file, options));
  Ok(writer->Write(table));
  Ok(writer->Close());
}

}  // namespace

void WriteFile(const std::string& path, const BatchPtr& batch, const FileLayout& layout) {
  const auto table = Ok(arrow::Table::FromRecordBatches({batch}));
  const auto file = Ok(arrow::io::FileOutputStream::Open(path));
  if (path.ends_with(".orc")) {
    WriteOrc(*table, file.get(), layout);
  } else {
    WriteParquet(*table, file, layout);
  }
  Ok(file->Close());
}

void SetModifiedTime(const std::string& path, int64_t seconds) {
  const std::array<timespec, 2> times = {{{seconds, 0}, {seconds, 0}}};
  ASSERT_EQ(utimensat(AT_FDCWD, path.c_str(), times.data(), 0), 0);
}

}  // namespace scantoken::test
