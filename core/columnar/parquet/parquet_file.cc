#include <arrow/type.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/columnar/columnar_file.h"
#include "core/columnar/file_mapping.h"
#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/reader.h"
#include "core/columnar/parquet/statistics.h"

namespace scantoken {
namespace pq {
namespace {

/// Each leaf column that `mapping` reads, with its flat form if it has one.
std::map<int, std::optional<Leaf>> LeavesRead(const Footer& footer, const FileMapping& mapping) {
  std::map<int, std::optional<Leaf>> leaves;
  std::vector<int> nested;
  for (const FileMapping::StoredColumn& stored : mapping.stored()) {
    if (auto leaf = footer.FindLeaf({footer.schema->field(stored.index)->name()})) {
      leaves[leaf->index] = leaf;
    } else {
      footer.AddLeaves(stored.index, *stored.wanted, &nested);
    }
  }
  for (const Column& column : mapping.filter().Columns()) {
    if (auto leaf = footer.FindLeaf(column.path)) {
      leaves[leaf->index] = leaf;
    } else {
      footer.AddLeaves(column.path, &nested);
    }
  }
  for (const int index : nested) leaves.try_emplace(index);
  return leaves;
}

class ParquetFile final : public ColumnarFile {
 public:
  ParquetFile(std::shared_ptr<const Footer> footer, std::string name)
      : footer_(std::move(footer)), name_(std::move(name)) {}

  [[nodiscard]] const SchemaPtr& schema() const override { return footer_->schema; }
  [[nodiscard]] int64_t row_count() const override { return footer_->row_count; }
  [[nodiscard]] uint64_t footer_hash() const override { return footer_->hash; }

  Result<std::vector<RowGroupSurvey>> Survey(const FileRequest& request) const override {
    const Result<FileMapping> mapping = FileMapping::Make(request, *footer_->schema);
    if (!mapping.ok()) return Annotate(mapping.status(), name_);
    const auto leaves = LeavesRead(*footer_, *mapping);
    std::vector<RowGroupSurvey> surveys;
    const Status status = Catching([&] {
      for (const RowGroup& group : footer_->groups) {
        surveys.push_back(SurveyGroup(group, mapping->filter(), leaves));
      }
      return Status::OK();
    });
    if (!status.ok()) return Blame(status, Code::kCorrupt, name_);
    return surveys;
  }

  Result<std::unique_ptr<FileReader>> Read(const Context& context, std::shared_ptr<InputFile> input,
                                           FileRequest request, Counters* counters) const override {
    return MakeReader(context, footer_, std::move(input), std::move(request), counters);
  }

 private:
  [[nodiscard]] int64_t StoredBytes(const parquet::ColumnChunkMetaData& chunk) const {
    return std::clamp<int64_t>(chunk.total_compressed_size(), 0, footer_->offset);
  }

  [[nodiscard]] RowGroupSurvey SurveyGroup(const RowGroup& group, const Filter& filter,
                                           const std::map<int, std::optional<Leaf>>& leaves) const {
    RowGroupSurvey survey{.rows = group.rows};
    survey.verdict =
        Judge(filter, [&](const Column& column) { return ChunkBounds(*footer_, group, column); });
    for (const auto& [index, leaf] : leaves) {
      const auto chunk = group.metadata->ColumnChunk(index);
      survey.stored_bytes += StoredBytes(*chunk);
      survey.decoded_bytes += DecodedBytes(*chunk, leaf ? &*leaf : nullptr);
    }
    // The row group's own total is optional.
    survey.total_stored_bytes = group.metadata->total_compressed_size();
    if (survey.total_stored_bytes < std::max<int64_t>(survey.stored_bytes, 1) ||
        survey.total_stored_bytes > footer_->offset) {
      survey.total_stored_bytes = 0;
      for (int index = 0; index < group.metadata->num_columns(); ++index) {
        survey.total_stored_bytes += StoredBytes(*group.metadata->ColumnChunk(index));
      }
    }
    return survey;
  }

  std::shared_ptr<const Footer> footer_;
  std::string name_;
};

Result<std::shared_ptr<const ColumnarFile>> Open(const Context& context,
                                                 const std::shared_ptr<InputFile>& input,
                                                 Counters* counters) {
  auto footer = Catching([&] { return Footer::Read(context, *input, counters); });
  std::string name = input->uri().Display();
  if (!footer.ok()) return Blame(footer.status(), Code::kCorrupt, name);
  return std::make_shared<const ParquetFile>(*std::move(footer), std::move(name));
}

}  // namespace
}  // namespace pq

const FileKind& ParquetKind() {
  static constexpr FileKind kKind{"parquet", "PAR1", pq::Open};
  return kKind;
}

}  // namespace scantoken
