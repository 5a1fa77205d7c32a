#include "tests/core/faults/serial_model.h"

#include <random>

#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

constexpr int kKeys = 60;
constexpr std::array kNames = {"a", "b"};

}  // namespace

Rows RowsOf(const SerialTable& table) {
  Rows rows;
  for (const auto& [id, cells] : table) {
    rows.push_back(std::to_string(id) + "|" + cells[0] + "|" + cells[1]);
  }
  return Sorted(rows);
}

Edit::Edit(int writer, int64_t epoch)
    : writer_(writer), epoch_(epoch), value_((epoch * 10) + writer) {
  std::mt19937_64 random(value_);
  const uint64_t draw = random() % 40;
  kind_ = draw == 0   ? Kind::kOverwrite
          : draw < 5  ? Kind::kDeleteWhere
          : draw < 10 ? Kind::kDeleteKeys
                      : Kind::kUpsert;
  column_ = random() % 2;
  while (keys_.size() < 8) keys_.insert(static_cast<int64_t>(random() % kKeys));
}

CommitResult Edit::Commit(const Context& context, TableEditor& editor) const {
  const CommitConfig config{std::to_string(writer_), epoch_, kind_ == Kind::kOverwrite};
  if (kind_ == Kind::kDeleteWhere) {
    const std::string filter =
        std::string(kNames[column_]) + " IS NULL AND id < " + std::to_string(*keys_.begin() + 10);
    return Ok(editor.Delete(context, Where(filter), config));
  }
  const WriteMode mode = kind_ == Kind::kDeleteKeys ? WriteMode::kDelete : WriteMode::kUpsert;
  const std::vector<int64_t> keys(keys_.begin(), keys_.end());
  const auto writer = Ok(editor.NewWriter(context, {.mode = mode}));
  Ok(writer->Write(
      IntegerRows({"id", kNames[column_]}, std::ssize(keys),
                  [&](int64_t row, size_t column) { return column == 0 ? keys[row] : value_; })));
  return Ok(editor.Commit(context, {Ok(writer->Stage())}, config));
}

std::array<int64_t, 3> Edit::Apply(SerialTable* table) const {
  const auto is_deleted = [&](const SerialTable::value_type& row) {
    if (kind_ == Kind::kDeleteKeys) return keys_.contains(row.first);
    if (kind_ != Kind::kDeleteWhere) return kind_ == Kind::kOverwrite;
    return row.second[column_] == "null" && row.first < *keys_.begin() + 10;
  };
  const auto deleted = static_cast<int64_t>(std::erase_if(*table, is_deleted));
  if (kind_ == Kind::kDeleteKeys || kind_ == Kind::kDeleteWhere) return {0, 0, deleted};
  int64_t inserted = 0;
  for (const int64_t key : keys_) {
    const auto [row, is_new] = table->insert({key, {"null", "null"}});
    row->second[column_] = std::to_string(value_);
    inserted += is_new ? 1 : 0;
  }
  return {inserted, std::ssize(keys_) - inserted, deleted};
}

}  // namespace scantoken::test
