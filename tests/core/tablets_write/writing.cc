#include "tests/core/tablets_write/writing.h"

#include <nlohmann/json.hpp>

#include "core/tablets/store/layout.h"
#include "core/tablets/write/shelf.h"

// Waiting for the real disk would prove nothing here, and would take most of these tests' time.
extern "C" int fsync(int /*descriptor*/) { return 0; }

namespace scantoken::test {

BatchPtr Pairs(const std::string& json_rows) { return MakeBatch("id:int64,v:string", json_rows); }

BatchPtr Numbers(int64_t first, int64_t count, int64_t n, int64_t step) {
  return IntegerRows({"id", "n"}, count, [=](int64_t row, size_t column) {
    return column == 0 ? first + (row * step) : n;
  });
}

Context WrittenTable::watched() const {
  Environment environment = *ContextOver(disk_).environment;
  environment.threads = 1;
  return {std::make_shared<const Environment>(std::move(environment)), {}};
}

Result<std::string> WrittenTable::TryStage(const std::vector<BatchPtr>& batches,
                                           const Options& options, const Context* through) const {
  STK_ASSIGN(const auto writer, editor().NewWriter(through == nullptr ? context() : *through,
                                                   Ok(WriteConfig::Parse(options))));
  for (const BatchPtr& batch : batches) STK_TRY(writer->Write(batch));
  return writer->Stage();
}

std::string WrittenTable::Stage(const BatchPtr& batch, const std::string& mode) const {
  return Ok(TryStage({batch}, {{"mode", mode}}));
}

Result<CommitResult> WrittenTable::Commit(const std::vector<std::string>& stages,
                                          const CommitConfig& config) const {
  return editor().Commit(watched(), stages, config);
}

Result<CommitResult> WrittenTable::TryWrite(const BatchPtr& batch, const std::string& mode) const {
  const Context through = watched();
  STK_ASSIGN(const std::string stage, TryStage({batch}, {{"mode", mode}}, &through));
  return Commit({stage});
}

Result<CommitResult> WrittenTable::TryAlter(const std::string& changes) const {
  return editor().Alter(watched(), changes);
}

void WrittenTable::BeforePublishing(std::function<void()> action) const {
  disk().Before(Op::kLock, "_tablets/lock", std::move(action));
}

void WrittenTable::Expire(const std::string& older_than) const {
  Ok(editor().Expire(context(), {{"older_than", older_than}}));
}

tablets::SnapshotPtr WrittenTable::Head() const {
  return Ok(tablets::Snapshot::Open(context(), uri()));
}

std::vector<tablets::Tablet> WrittenTable::Tablets() const {
  return Ok(Head()->Tablets(context()));
}

Rows WrittenTable::Changes(int64_t version) const {
  const auto snapshot =
      Ok(tablets::Snapshot::Open(context(), uri(), {SnapshotChoice::Kind::kVersion, version}));
  const tablets::Definition& definition = snapshot->definition();
  const auto request = tablets::ReadRequest::Of(definition, tablets::AllColumns(definition));
  Rows rows;
  for (const tablets::TabletChange& change : Ok(snapshot->Changes(context()))) {
    for (const auto& [sign, files] : {std::pair("+", change.added), {"-", change.removed}}) {
      for (const tablets::DataFile& file : files) {
        const auto reader =
            Ok(tablets::OpenDataFile(context(), {snapshot, change.nodes, file, request}));
        Ok(tablets::ForEachBatch(*reader, [&, sign = sign](const FileBatch& batch) {
          for (const std::string& row : RowTexts({batch.rows})) rows.push_back(sign + row);
          return Status::OK();
        }));
      }
    }
  }
  return Sorted(rows);
}

Rows WrittenTable::Files(const std::string& relative) const {
  Rows paths;
  for (const FileInfo& file : Ok(tablets::ListFolder(context(), uri().Child(relative)))) {
    paths.push_back(path() + "/" + relative + "/" + file.name);
  }
  return paths;
}

void FlipByte(const std::string& path, size_t offset) {
  std::string bytes = ReadBytes(path);
  bytes.at(offset) = static_cast<char>(~bytes.at(offset));
  WriteBytes(path, bytes);
}

}  // namespace scantoken::test
