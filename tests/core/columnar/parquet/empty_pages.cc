#include "tests/core/columnar/parquet/empty_pages.h"

#include <arrow/io/memory.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/column_writer.h>
#include <parquet/file_reader.h>
#include <parquet/file_writer.h>

#include "tests/support/check.h"

namespace scantoken::test {
namespace {

parquet::DataPageV1 EmptyPage(const parquet::ColumnDescriptor& column) {
  using parquet::Encoding;
  // Each kind of level that the column has begins with its length.
  const int size =
      (column.max_definition_level() > 0 ? 4 : 0) + (column.max_repetition_level() > 0 ? 4 : 0);
  const auto lengths = arrow::Buffer::FromString(std::string(size, '\0'));
  return {lengths, 0, Encoding::PLAIN, Encoding::RLE, Encoding::RLE, size};
}

void CopyPages(Random& random, const parquet::ColumnDescriptor& column, parquet::PageReader& from,
               parquet::PageWriter& to) {
  bool has_dictionary = false;
  while (const auto page = from.NextPage()) {
    if (page->type() == parquet::PageType::DICTIONARY_PAGE) {
      to.WriteDictionaryPage(static_cast<const parquet::DictionaryPage&>(*page));
      has_dictionary = true;
      continue;
    }
    while (random.OneIn(2)) to.WriteDataPage(EmptyPage(column));
    to.WriteDataPage(static_cast<const parquet::DataPage&>(*page));
  }
  if (random.OneIn(2)) to.WriteDataPage(EmptyPage(column));
  to.Close(has_dictionary, /*fallback=*/false);
}

}  // namespace

std::string WithEmptyPages(Random& random, const std::string& bytes) {
  const auto file = parquet::ParquetFileReader::Open(
      std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(bytes)));
  const parquet::SchemaDescriptor& schema = *file->metadata()->schema();
  const auto footer =
      parquet::FileMetaDataBuilder::Make(&schema, parquet::default_writer_properties());
  const auto sink = Ok(arrow::io::BufferOutputStream::Create());
  Ok(sink->Write(std::string_view("PAR1")));
  for (int index = 0; index < file->metadata()->num_row_groups(); ++index) {
    const auto from = file->RowGroup(index);
    parquet::RowGroupMetaDataBuilder& group = *footer->AppendRowGroup();
    group.set_num_rows(from->metadata()->num_rows());
    for (int leaf = 0; leaf < schema.num_columns(); ++leaf) {
      const auto to = parquet::PageWriter::Open(sink, parquet::Compression::UNCOMPRESSED,
                                                group.NextColumnChunk());
      CopyPages(random, *schema.Column(leaf), *from->GetColumnPageReader(leaf), *to);
    }
    group.Finish(from->metadata()->total_byte_size());
  }
  parquet::WriteFileMetaData(*footer->Finish(file->metadata()->key_value_metadata()), sink.get());
  return Ok(sink->Finish())->ToString();
}

}  // namespace scantoken::test
