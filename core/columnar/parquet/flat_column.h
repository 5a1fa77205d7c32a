#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/columnar/parquet/array_builder.h"
#include "core/columnar/parquet/column_reader.h"
#include "core/columnar/parquet/page_nulls.h"
#include "core/columnar/parquet/value_decoder.h"

namespace scantoken::pq {

/// Decodes a flat column from its pages, touching only the pages and rows that are asked for.
class FlatColumn final : public ColumnReader {
 public:
  FlatColumn(ReadState* state, Leaf leaf);

  [[nodiscard]] const Leaf& leaf() const { return leaf_; }
  PageStream& pages() { return pages_; }

  Status Open(const GroupPlan& plan, std::vector<ByteRange>* ranges) override;
  void Close() override { pages_.Close(); }
  void ExpectDenseReads() override { pages_.ExpectDenseReads(); }
  [[nodiscard]] double cost() const override;
  Result<int64_t> Seek(int64_t row) override;
  Result<std::unique_ptr<ColumnTest>> MakeTest(const Predicate& predicate) override;
  Result<size_t> Fit(int64_t base, Selection rows, int64_t budget) override;
  Status Append(int64_t base, Selection rows, int64_t expected_rows) override;
  [[nodiscard]] int fixed_bytes() const override;
  [[nodiscard]] int64_t variable_bytes() const override { return builder_->variable_bytes(); }
  Result<ArrayPtr> Finish() override;

 private:
  class Test;

  /// For a page of codes, which cannot be read without it.
  Status RequireDictionary();
  Status LoadPage();
  /// Makes `decoded_` hold the values of `rows` of the page.
  Status Cover(RowRange rows);
  /// The result lasts until the next call to any column.
  Result<Picked> Pick(int64_t base, Selection rows);
  void PickAmongNulls(int64_t page_row, Selection rows, Picked* picked);

  ReadState* state_;
  Leaf leaf_;
  PageStream pages_;
  Dictionary dictionary_;
  PageNulls nulls_;
  std::unique_ptr<ArrayBuilder> builder_;

  std::unique_ptr<ValueDecoder> decoder_;
  Encoding decoder_encoding_ = Encoding::kPlain;
  /// The first row of the page that is loaded, if any.
  int64_t loaded_page_ = -1;
  int64_t page_bytes_ = 0;
  /// The latest values from the decoder, and how many of the page's come before them.
  Values decoded_;
  int64_t decoded_first_ = 0;
  int64_t decoded_end_row_ = 0;
};

}  // namespace scantoken::pq
