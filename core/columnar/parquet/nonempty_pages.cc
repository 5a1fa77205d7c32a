#include "core/columnar/parquet/nonempty_pages.h"

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <utility>

namespace scantoken::pq {
namespace {

class NonemptyGroup final : public parquet::RowGroupReader::Contents {
 public:
  explicit NonemptyGroup(std::shared_ptr<parquet::RowGroupReader> group)
      : group_(std::move(group)) {}

  std::unique_ptr<parquet::PageReader> GetColumnPageReader(int leaf) override {
    auto pages = group_->GetColumnPageReader(leaf);
    pages->set_data_page_filter(
        [](const parquet::DataPageStats& page) { return page.num_values == 0; });
    return pages;
  }
  [[nodiscard]] const parquet::RowGroupMetaData* metadata() const override {
    return group_->metadata();
  }
  /// Only for the column readers of RowGroupReader, which Arrow's reader does not use.
  [[nodiscard]] const parquet::ReaderProperties* properties() const override { return &defaults_; }

 private:
  std::shared_ptr<parquet::RowGroupReader> group_;
  parquet::ReaderProperties defaults_;
};

class NonemptyFile final : public parquet::ParquetFileReader::Contents {
 public:
  explicit NonemptyFile(std::unique_ptr<parquet::ParquetFileReader> file)
      : file_(std::move(file)) {}

  void Close() override { file_->Close(); }
  std::shared_ptr<parquet::RowGroupReader> GetRowGroup(int index) override {
    return std::make_shared<parquet::RowGroupReader>(
        std::make_unique<NonemptyGroup>(file_->RowGroup(index)));
  }
  [[nodiscard]] std::shared_ptr<parquet::FileMetaData> metadata() const override {
    return file_->metadata();
  }
  std::shared_ptr<parquet::PageIndexReader> GetPageIndexReader() override {
    return file_->GetPageIndexReader();
  }
  parquet::BloomFilterReader& GetBloomFilterReader() override {
    return file_->GetBloomFilterReader();
  }

 private:
  std::unique_ptr<parquet::ParquetFileReader> file_;
};

}  // namespace

std::unique_ptr<parquet::ParquetFileReader> WithoutEmptyPages(
    std::unique_ptr<parquet::ParquetFileReader> file) {
  auto wrapped = std::make_unique<parquet::ParquetFileReader>();
  wrapped->Open(std::make_unique<NonemptyFile>(std::move(file)));
  return wrapped;
}

}  // namespace scantoken::pq
