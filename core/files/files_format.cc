#include "core/files/files_format.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/files/files_source.h"
#include "core/files/files_table.h"
#include "core/files/footers.h"
#include "core/files/listing.h"
#include "core/files/narrow.h"
#include "core/files/work_codec.h"

namespace scantoken::files {
namespace {

class FilesFormat final : public Format {
 public:
  explicit FilesFormat(const FileKind& kind) : kind_(kind) {}

  [[nodiscard]] std::string_view name() const override { return kind_.name; }

  Result<bool> Detect(const Context& context, const Uri& uri) const override {
    STK_ASSIGN(const auto files, SampleDataFiles(context, uri, kFilesToSniff));
    return LookLike(context, kind_, files);
  }

  Result<std::shared_ptr<Table>> Open(const Context& context, const Uri& uri, OptionReader& options,
                                      SchemaPtr schema) const override {
    STK_ASSIGN(TableOptions table, TableOptions::Read(kind_, uri, options, schema));
    return OpenFilesTable(context, std::move(table));
  }

  Status Validate(const Part& part) const override { return WorkOf(part).status(); }

  [[nodiscard]] Json Inspect(const Part& part) const override {
    Json files = Json::array();
    const Work work = WorkOf(part).ValueOr(Work());
    for (const FileWork& file : work.files) {
      Json ranges = Json::array();
      for (const RowRange& range : file.Ranges()) {
        ranges.push_back(Json::array({range.begin, range.end}));
      }
      const Uri uri = file.file.uri();
      const bool is_below = part.table != uri && part.table.Contains(uri);
      files.push_back({{"path", is_below ? part.table.RelativePathOf(uri) : uri.ToString()},
                       {"size", file.file.stamp.size},
                       {"rows", std::move(ranges)}});
    }
    return {{"snapshot", nullptr}, {"files", std::move(files)}};
  }

  [[nodiscard]] bool CanResume(const Part& /*part*/) const override { return true; }

  Result<std::unique_ptr<Source>> Read(const Context& context, const Part& part,
                                       Counters* counters) const override {
    STK_ASSIGN(Work work, WorkOf(part));
    return MakeFilesSource(context, kind_, part, std::move(work), counters);
  }

  Result<int64_t> StoredBytes(const Context& /*context*/, const Part& part) const override {
    STK_ASSIGN(const Work work, WorkOf(part));
    return Totals::Of(work.files).stored_bytes;
  }

  Result<std::vector<Part>> Split(const Context& context, const Part& part,
                                  int64_t count) const override {
    STK_ASSIGN(const Work work, WorkOf(part));
    Part pattern = part;
    pattern.work = {};
    std::vector<Part> parts;
    for (const auto& run : CutByRows(work.files, count, kind_.seeks_in_row_groups)) {
      STK_TRY(context.cancel.Check());
      STK_ASSIGN(parts.emplace_back(), PartFor(pattern, work.columns, run));
    }
    return parts;
  }

  Result<std::optional<Part>> Narrow(const Context& context, const Part& part,
                                     const Expression& filter) const override {
    STK_ASSIGN(const Work work, WorkOf(part));
    return NarrowWork(context, kind_, part, work, filter);
  }

 private:
  const FileKind& kind_;
};

}  // namespace
}  // namespace scantoken::files

namespace scantoken {

std::unique_ptr<const Format> MakeFilesFormat(const FileKind& kind) {
  return std::make_unique<files::FilesFormat>(kind);
}

}  // namespace scantoken
