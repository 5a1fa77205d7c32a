#include <arrow/type.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "core/base/checksum.h"
#include "core/columnar/columnar_file.h"
#include "core/columnar/file_mapping.h"
#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/reader.h"
#include "core/columnar/parquet/statistics.h"
#include "core/source/footer_cache.h"

namespace scantoken {
namespace pq {

/// A parsed footer that stands in for the schema of every file with its shape.
struct ModelFooter {
  std::shared_ptr<const Footer> footer;
  std::string shape;
  /// If not, the shape may be only part of it, and others may just share its mapping.
  bool was_skimmed_whole;
};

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

Result<std::shared_ptr<const Footer>> ParseNamed(std::string_view bytes, int64_t file_size,
                                                 const std::string& name, const Footer* similar) {
  auto footer = Catching([&] { return Footer::Parse(bytes, file_size, similar); });
  if (!footer.ok()) return Blame(footer.status(), Code::kCorrupt, name);
  return footer;
}

/// A file whose footer is parsed only once some row of it may be wanted. Parsing is most of the
/// cost of planning over many small files, and a selective scan prunes nearly all of them.
class SkimmedFile final : public ColumnarFile {
 public:
  SkimmedFile(std::shared_ptr<const ModelFooter> model, SkimmedFooter footer,
              const InputFile& input)
      : model_(std::move(model)),
        footer_(std::move(footer)),
        file_size_(input.info().size),
        name_(input.uri().Display()) {}

  [[nodiscard]] const SchemaPtr& schema() const override { return model_->footer->schema; }
  [[nodiscard]] int64_t row_count() const override { return footer_.row_count(); }
  [[nodiscard]] uint64_t footer_hash() const override { return Checksum(footer_.bytes()); }

  /// If every row group is pruned, their sizes are left at zero.
  Result<std::vector<RowGroupSurvey>> Survey(const FileRequest& request) const override {
    const Result<FileMapping> mapping = FileMapping::Make(request, *schema());
    if (!mapping.ok()) return Annotate(mapping.status(), name_);
    std::vector<RowGroupSurvey> pruned;
    for (const SkimmedFooter::Group& group : footer_.groups()) {
      const Verdict verdict = Judge(mapping->filter(), [&](const Column& column) {
        return ChunkBounds(*model_->footer, footer_, group, column);
      });
      if (verdict != Verdict::kNone) {
        STK_ASSIGN(const auto parsed, Parsed());
        return ParquetFile(parsed, name_).Survey(request);
      }
      pruned.push_back({.rows = group.rows, .verdict = verdict});
    }
    return pruned;
  }

  Result<std::unique_ptr<FileReader>> Read(const Context& context, std::shared_ptr<InputFile> input,
                                           FileRequest request, Counters* counters) const override {
    STK_ASSIGN(auto parsed, Parsed());
    return MakeReader(context, std::move(parsed), std::move(input), std::move(request), counters);
  }

 private:
  Result<std::shared_ptr<const Footer>> Parsed() const {
    const std::lock_guard lock(mutex_);
    if (parsed_ == nullptr) {
      STK_ASSIGN(parsed_, ParseNamed(footer_.bytes(), file_size_, name_, model_->footer.get()));
    }
    return parsed_;
  }

  std::shared_ptr<const ModelFooter> model_;
  SkimmedFooter footer_;
  int64_t file_size_;
  std::string name_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Footer> parsed_;
};

Result<std::shared_ptr<const ColumnarFile>> Open(const Context& context,
                                                 const std::shared_ptr<InputFile>& input,
                                                 Counters* counters) {
  std::string name = input->uri().Display();
  Result<std::string> bytes = Footer::ReadBytes(context, *input, counters);
  if (!bytes.ok()) return Blame(bytes.status(), Code::kCorrupt, name);
  std::string shape;
  SkimmedFooter skimmed(*std::move(bytes), &shape);

  FooterCache& cache = *context.environment->footers;
  const uint64_t hash = Checksum(shape);
  FooterCache::Entry known = cache.Find(hash);
  if (known && known->was_skimmed_whole && known->shape == shape &&
      skimmed.IsSound(known->footer->metadata->num_columns())) {
    return std::make_shared<const SkimmedFile>(std::move(known), std::move(skimmed), *input);
  }
  const Footer* similar = known ? known->footer.get() : nullptr;
  STK_ASSIGN(auto footer, ParseNamed(skimmed.bytes(), input->info().size, name, similar));
  const bool is_sound = skimmed.IsSound(footer->metadata->num_columns());
  const auto model = std::make_shared<const ModelFooter>(
      ModelFooter{std::move(footer), std::move(shape), is_sound});
  if (is_sound || !known || known->footer->mapped != model->footer->mapped) cache.Put(hash, model);
  // The file's pointer to its footer keeps all of the model alive.
  return std::make_shared<const ParquetFile>(
      std::shared_ptr<const Footer>(model, model->footer.get()), std::move(name));
}

}  // namespace
}  // namespace pq

const FileKind& ParquetKind() {
  static constexpr FileKind kKind{
      .name = "parquet", .magic = "PAR1", .open = pq::Open, .seeks_in_row_groups = true};
  return kKind;
}

}  // namespace scantoken
