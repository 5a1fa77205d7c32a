#include "core/files/files_scan.h"

#include <arrow/type.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "core/files/packing.h"
#include "core/files/pruning.h"
#include "core/files/time_overflow.h"
#include "core/token/token.h"

namespace scantoken::files {
namespace {

constexpr int64_t kDefaultSplitBytes = int64_t{128} << 20;
constexpr Limit kRowLimit{"the row count of a scan", INT64_MAX - 1};
/// For padding, and for the root id that a token gains when it is split or resumed.
constexpr int64_t kSpareTokenBytes = 96;

struct Step {
  const char* name;
  const char* unit;
  size_t before;
  size_t after;
};

class FilesScan final : public Scan {
 public:
  FilesScan(Part pattern, WorkColumns columns, std::vector<Pack> packs, std::vector<Step> steps,
            const Totals& totals)
      : pattern_(std::move(pattern)),
        columns_(std::move(columns)),
        packs_(std::move(packs)),
        steps_(std::move(steps)),
        estimate_{totals.rows, totals.decoded_bytes} {}

  [[nodiscard]] const ReadSpec& spec() const override { return pattern_.spec; }
  [[nodiscard]] Estimate estimate() const override { return estimate_; }
  [[nodiscard]] size_t part_count() const override { return packs_.size(); }

  Result<Part> MakePart(size_t index) const override {
    STK_ASSIGN(Part part, PartFor(pattern_, columns_, packs_[index].files));
    part.replicas = packs_[index].hints;
    return part;
  }

  [[nodiscard]] Json Explain() const override {
    Json steps = Json::array();
    for (const Step& step : steps_) {
      steps.push_back({{"step", step.name},
                       {"unit", step.unit},
                       {"before", step.before},
                       {"after", step.after}});
    }
    return {{"steps", std::move(steps)}};
  }

  /// Packing errs on the safe side, except where it cannot pack less.
  Status CheckTokenSizes(int64_t room) const {
    for (size_t i = 0; i < packs_.size(); ++i) {
      const DataFile& file = packs_[i].files.front().file;
      if (LeastPackBytes(pattern_.table, file) <= room) continue;
      STK_ASSIGN(Part part, MakePart(i));
      const Status status = Token::Encode(std::move(part)).status();
      if (!status.ok()) return Annotate(status, "the token for " + file.Display());
    }
    return Status::OK();
  }

 private:
  Part pattern_;
  WorkColumns columns_;
  std::vector<Pack> packs_;
  std::vector<Step> steps_;
  Estimate estimate_;
};

/// What Narrow needs beside a footer to know the table's schema. It holds for every file, so a
/// split or a checkpoint can pass it on without I/O.
WorkColumns ColumnsToCarry(const TableSchema& schema, const std::vector<FileFooter>& footers) {
  WorkColumns carried{.partitioning = schema.partitioning};
  const std::vector<const FileFooter*> distinct = WithDistinctSchemas(footers);
  for (const FileFooter* footer : distinct) {
    for (const auto& field : footer->columnar->schema()->fields()) {
      if (schema.columns->GetFieldIndex(field->name()) < 0) carried.complete = true;
    }
  }
  for (const auto& column : schema.columns->fields()) {
    if (schema.partitioning.Find(column->name()) != nullptr) continue;
    const auto differs = [&](const FileFooter* footer) {
      const auto stored = footer->columnar->schema()->GetFieldByName(column->name());
      return !stored || !stored->type()->Equals(*column->type());
    };
    if (carried.complete || std::any_of(distinct.begin(), distinct.end(), differs)) {
      carried.others.push_back(column);
    }
  }
  return carried;
}

Result<PackingRules> RulesFor(const FileKind& kind, const Part& pattern, const WorkColumns& columns,
                              const ScanConfig& config) {
  const std::set<std::string> workers(config.workers.begin(), config.workers.end());
  STK_ASSIGN(Part empty, PartFor(pattern, columns, {}));
  empty.estimate = {1, 1};
  std::string longest;
  for (const std::string& host : workers) {
    if (host.size() > longest.size()) longest = host;
  }
  empty.replicas.assign(std::min(kMostHints, workers.size()),
                        {.host = longest, .role = ReplicaHint::Role::kCache});
  STK_ASSIGN(const int64_t empty_bytes, Token::EncodedSize(empty));
  return PackingRules{
      .table = pattern.table,
      .split_bytes = config.split_bytes.value_or(kDefaultSplitBytes),
      .seeks = kind.seeks_in_row_groups,
      .encoded_bytes = pattern.spec.settings.max_token_size - empty_bytes - kSpareTokenBytes,
      .workers = {workers.begin(), workers.end()}};
}

}  // namespace

Status RefuseUnsupported(const FileKind& kind, const ScanConfig& config) {
  if (config.lower_key || config.upper_key) {
    return Error(Code::kUnsupported, "a table of ", kind.name,
                 " files has no primary key for lower_key or upper_key; use a filter");
  }
  if (config.snapshot) {
    return Error(Code::kUnsupported, "a table of ", kind.name, " files has no snapshots");
  }
  return Status::OK();
}

Result<std::shared_ptr<const Scan>> PlanFiles(const Context& context, const TableOptions& table,
                                              const TableSchema& schema,
                                              const std::vector<DataFile>& files,
                                              const FooterLoader& load_footers,
                                              const ScanConfig& config, ReadSpec spec) {
  STK_TRY(CheckTimesFit(context, *table.kind, config.filter, *schema.columns, schema.partitioning,
                        files, load_footers));
  STK_ASSIGN(const auto indexes, PruneByPartition(files, schema.partitioning, spec.filter));
  STK_ASSIGN(std::vector<FileFooter> footers, load_footers(indexes));
  STK_ASSIGN(auto surveyed, PruneByStatistics(context, footers, schema.partitioning, spec));

  std::vector<FileWork> kept;
  std::vector<FileFooter> kept_footers;
  Step row_groups{"statistics", "row groups", 0, 0};
  for (size_t i = 0; i < surveyed.size(); ++i) {
    row_groups.before += surveyed[i].row_groups;
    row_groups.after += surveyed[i].work.slices.size();
    if (surveyed[i].work.slices.empty()) continue;
    kept.push_back(std::move(surveyed[i].work));
    kept_footers.push_back(std::move(footers[i]));
  }
  std::vector<Step> steps = {{"partitions", "files", files.size(), indexes.size()},
                             {"statistics", "files", indexes.size(), kept.size()},
                             row_groups};
  const Totals totals = Totals::Of(kept);
  STK_TRY(kRowLimit.Check(totals.rows));

  Part pattern{
      .format = std::string(table.kind->name), .table = table.uri(), .spec = std::move(spec)};
  WorkColumns columns = ColumnsToCarry(schema, kept_footers);
  STK_ASSIGN(const PackingRules rules, RulesFor(*table.kind, pattern, columns, config));
  auto scan = std::make_shared<const FilesScan>(std::move(pattern), std::move(columns),
                                                PackFiles(std::move(kept), rules), std::move(steps),
                                                totals);
  STK_TRY(scan->CheckTokenSizes(rules.encoded_bytes));
  return scan;
}

}  // namespace scantoken::files
