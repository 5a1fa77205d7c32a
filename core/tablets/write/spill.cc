#include "core/tablets/write/spill.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <cstring>

#include "core/base/checksum.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/write/shelf.h"

namespace scantoken::tablets {
namespace {

/// Arrow counts a map as two levels.
constexpr int kMostNesting = (2 * kTypeDepthLimit.most) + 2;

}  // namespace

class Spill::Reader final : public KeyedSource {
 public:
  Reader(const Spill& spill, std::span<const Block> blocks) : spill_(spill), blocks_(blocks) {}

  Result<KeyedBatch> Next(int64_t /*wanted*/) override {
    if (next_ == blocks_.size()) return KeyedBatch();
    return spill_.Load(blocks_[next_++]);
  }

 private:
  const Spill& spill_;
  std::span<const Block> blocks_;
  size_t next_ = 0;
};

Spill::Spill(Context context, Workspace& workspace, Uri uri, SchemaPtr schema)
    : context_(std::move(context)),
      workspace_(workspace),
      uri_(std::move(uri)),
      schema_(std::move(schema)) {}

Spill::~Spill() { workspace_.Remove(uri_); }

Result<std::unique_ptr<Spill>> Spill::Create(const Context& context, Workspace& workspace,
                                             const Uri& table, SchemaPtr schema) {
  const Uri uri = Layout{table}.spills().Child(workspace.NewName(".spill"));
  std::unique_ptr<Spill> spill(new Spill(context, workspace, uri, std::move(schema)));
  STK_ASSIGN(spill->output_, workspace.Create(uri));
  return spill;
}

Status Spill::Append(uint32_t tablet, KeyedSource& rows) {
  arrow::ipc::IpcWriteOptions options;
  options.memory_pool = context_.pool();
  options.max_recursion_depth = kMostNesting;
  options.use_threads = false;
  return ForEachBatch(rows, [&](const KeyedBatch& batch) {
    STK_TRY(context_.cancel.Check());
    STK_ASSIGN(const auto message, arrow::ipc::SerializeRecordBatch(*batch.rows, options));
    std::string keys(reinterpret_cast<const char*>(batch.keys.offsets.data()),
                     batch.keys.offsets.size() * sizeof(size_t));
    keys += batch.keys.bytes;
    const std::string_view bytes(*message);
    blocks_.push_back({tablet, size_, message->size(), message->size() + std::ssize(keys),
                       Checksum(keys, Checksum(bytes))});
    size_ += blocks_.back().size;
    STK_TRY(output_->Append(bytes));
    return output_->Append(keys);
  });
}

Status Spill::Finish() { return std::exchange(output_, nullptr)->Close(); }

Result<KeyedBatch> Spill::Load(const Block& block) const {
  STK_ASSIGN(const std::shared_ptr<arrow::Buffer> buffer,
             arrow::AllocateBuffer(block.size, context_.pool()));
  STK_ASSIGN(const std::shared_ptr<InputFile> file, context_.fs().Open(uri_));
  STK_TRY(file->ReadAt(block.offset, buffer->mutable_span_as<uint8_t>()));
  const std::string_view bytes(*buffer);
  const std::string_view keys = bytes.substr(block.message_bytes);
  if (Checksum(keys, Checksum(bytes.substr(0, block.message_bytes))) != block.checksum) {
    return Error(Code::kIo, uri_.Display(), " changed while it was in use; write the rows again");
  }
  arrow::ipc::IpcReadOptions options;
  options.memory_pool = context_.pool();
  options.max_recursion_depth = kMostNesting;
  options.use_threads = false;
  arrow::io::BufferReader message(arrow::SliceBuffer(buffer, 0, block.message_bytes));
  KeyedBatch batch;
  STK_ASSIGN(batch.rows, arrow::ipc::ReadRecordBatch(schema_, nullptr, options, &message));
  batch.keys.offsets.resize(batch.rows->num_rows() + 1);
  const size_t offset_bytes = batch.keys.offsets.size() * sizeof(size_t);
  std::memcpy(batch.keys.offsets.data(), keys.data(), offset_bytes);
  batch.keys.bytes = keys.substr(offset_bytes);
  return batch;
}

std::vector<uint32_t> Spill::Tablets() const {
  std::vector<uint32_t> tablets;
  for (const Block& block : blocks_) {
    if (tablets.empty() || tablets.back() != block.tablet) tablets.push_back(block.tablet);
  }
  return tablets;
}

std::optional<MergeInput> Spill::Read(uint32_t tablet) const {
  const auto begin = std::partition_point(
      blocks_.begin(), blocks_.end(), [&](const Block& block) { return block.tablet < tablet; });
  const auto end = std::partition_point(begin, blocks_.end(),
                                        [&](const Block& block) { return block.tablet == tablet; });
  if (begin == end) return {};
  return MergeInput{"", [this, begin, end]() -> Result<std::unique_ptr<KeyedSource>> {
                      return std::make_unique<Reader>(*this, std::span(begin, end));
                    }};
}

}  // namespace scantoken::tablets
