#include "core/tablets/write/stage.h"

#include <algorithm>

#include "core/base/checksum.h"
#include "core/io/durable.h"
#include "core/tablets/store/draft.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/store/records.h"
#include "core/tablets/write/workspace.h"
#include "schema/stage_generated.h"

namespace scantoken::tablets {
namespace {

constexpr size_t kIdBytes = 16;
constexpr uint32_t kLastStageFeature = 0;

std::optional<Step> GetStep(const fb::stage::Step& stored, const Snapshot& head,
                            std::string_view owner) {
  if (stored.mode() > fb::stage::Mode::MAX) return {};
  Step step{{static_cast<WriteMode>(stored.mode()), GetList(stored.columns())},
            GetList(stored.given_columns())};
  const std::vector<uint32_t>& columns = step.action.columns;
  if (std::adjacent_find(columns.begin(), columns.end(), std::greater_equal()) != columns.end()) {
    return {};
  }
  for (const uint32_t key : head.definition().primary_key) {
    if (!std::binary_search(columns.begin(), columns.end(), key)) return {};
  }
  for (uint32_t i = 0; i < SizeOf(stored.tablets()); ++i) {
    std::optional<Tablet> tablet = GetTablet(stored.tablets()->Get(i));
    if (!tablet || !head.Fits(*tablet)) return {};
    for (const DataFile& file : tablet->files) {
      if (OwnerOf(file.name) != owner) return {};
    }
    step.tablets.push_back(*std::move(tablet));
  }
  return step;
}

}  // namespace

std::string EncodeSteps(const std::vector<Step>& steps) {
  FlatBuilder builder;
  std::vector<flatbuffers::Offset<fb::stage::Step>> offsets;
  for (const Step& step : steps) {
    std::vector<flatbuffers::Offset<manifest::Tablet>> tablets;
    for (const Tablet& tablet : step.tablets) tablets.push_back(PutTablet(builder, tablet));
    const auto columns = PutList(builder, step.action.columns);
    const auto given_columns = PutList(builder, step.given_columns);
    offsets.push_back(fb::stage::CreateStep(builder, static_cast<fb::stage::Mode>(step.action.mode),
                                            columns, given_columns, PutList(builder, tablets)));
  }
  return FinishFlat(builder, fb::stage::CreateContents(builder, PutList(builder, offsets)));
}

std::string Stage::Encode() const {
  FlatBuilder builder(256);
  const auto stored_table_id = PutBytes(builder, table_id);
  return Seal(FinishFlat(builder,
                         fb::stage::CreateStage(builder, {}, stored_table_id, PutBytes(builder, id),
                                                lease, lease_end, rows, contents_checksum),
                         fb::stage::StageIdentifier()));
}

Result<Stage> Stage::Parse(std::string_view bytes) {
  const std::optional<std::string> body = Unseal(std::string(bytes));
  const auto* stored =
      body ? VerifyFlat<fb::stage::Stage>(*body, fb::stage::StageIdentifier()) : nullptr;
  if (stored != nullptr) {
    STK_TRY(CheckFeatures(GetList(stored->required_features()), kLastStageFeature, "it"));
  }
  if (stored == nullptr || View(stored->id()).size() != kIdBytes || stored->lease() < 0 ||
      stored->lease_end() < 0) {
    return Error(Code::kInvalidArgument, "these bytes are damaged or are not a stage");
  }
  return Stage{std::string(View(stored->table_id())),
               std::string(View(stored->id())),
               stored->lease(),
               stored->lease_end(),
               stored->rows(),
               stored->contents_checksum()};
}

std::string Stage::ledger_key() const { return StageKey(lease_end, id); }

Uri Stage::LeaseFile(const Uri& table) const { return Lease::Locate(table, id, lease); }

Result<std::vector<Step>> Stage::LoadSteps(const Context& context, const Snapshot& head) const {
  std::vector<Step> steps;
  if (rows == 0) return steps;
  const Uri uri = LeaseFile(head.table());
  const Result<std::string> bytes = ReadFile(context.fs(), uri);
  if (IsNotFound(bytes.status())) STK_TRY(CheckLeases(context, {uri}));
  STK_TRY(bytes);
  const auto* contents =
      Checksum(*bytes) == contents_checksum ? VerifyFlat<fb::stage::Contents>(*bytes) : nullptr;
  if (contents == nullptr) return Damaged(uri);
  for (uint32_t i = 0; i < SizeOf(contents->steps()); ++i) {
    std::optional<Step> step = GetStep(*contents->steps()->Get(i), head, Lease::OwnerFor(id));
    if (!step) return Damaged(uri);
    steps.push_back(*std::move(step));
  }
  return steps;
}

}  // namespace scantoken::tablets
