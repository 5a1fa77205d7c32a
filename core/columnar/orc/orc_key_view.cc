#include "core/columnar/orc/orc_key_view.h"

#include <arrow/array/data.h>
#include <arrow/type.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/base/limits.h"
#include "core/columnar/orc/orc_proto.h"

namespace scantoken {
namespace {

namespace proto = orc_proto;

// Numbers from the ORC specification.
constexpr uint64_t kPostscriptFooterLength = 1;
constexpr uint64_t kPostscriptCompression = 2;
constexpr uint64_t kPostscriptBlockSize = 3;
constexpr uint64_t kPostscriptVersion = 4;
constexpr uint64_t kPostscriptWriterVersion = 6;
constexpr uint64_t kPostscriptMagic = 8000;
constexpr uint64_t kFooterUserMetadata = 5;
constexpr uint64_t kFooterStatistics = 7;

/// Each view has a footer with all the types of the file.
constexpr Limit kViewTypesLimit{"the number of maps read times the number of ORC types", 2'000'000};

class ExtendedFile final : public InputFile {
 public:
  ExtendedFile(std::shared_ptr<InputFile> file, std::string more)
      : file_(std::move(file)), more_(std::move(more)), info_(file_->info()) {
    info_.size += std::ssize(more_);
  }

  [[nodiscard]] const Uri& uri() const override { return file_->uri(); }
  [[nodiscard]] const FileInfo& info() const override { return info_; }
  [[nodiscard]] bool is_remote() const override { return file_->is_remote(); }
  Status CheckUnchanged() const override { return file_->CheckUnchanged(); }
  Status ReadAt(int64_t offset, std::span<uint8_t> out) const override {
    STK_TRY(CheckRange({offset, std::ssize(out)}));
    const int64_t stored = std::clamp<int64_t>(file_->info().size - offset, 0, std::ssize(out));
    if (stored > 0) STK_TRY(file_->ReadAt(offset, out.first(stored)));
    if (stored < std::ssize(out)) {
      std::memcpy(out.data() + stored, more_.data() + (offset + stored - file_->info().size),
                  out.size() - stored);
    }
    return Status::OK();
  }

 private:
  std::shared_ptr<InputFile> file_;
  std::string more_;
  FileInfo info_;
};

/// A stripe numbers its columns by a walk of the type tree, whatever their order in the footer.
struct Node {
  std::string_view type;
  uint64_t kind = 0;
  std::vector<size_t> children;
  size_t top_level = 0;
  int depth = 0;
};

void Walk(const std::vector<std::string_view>& types, size_t index, Node node,
          std::vector<Node>* nodes) {
  const size_t id = nodes->size();
  node.type = types[index];
  node.kind = proto::NumberAt(node.type, proto::kTypeKind);
  nodes->push_back(node);
  if (node.kind != proto::kList && node.kind != proto::kMap && node.kind != proto::kStruct) return;
  for (const uint64_t child : proto::PackedNumbersAt(node.type, proto::kTypeSubtypes)) {
    std::vector<size_t>& children = (*nodes)[id].children;
    const size_t top_level = id == 0 ? children.size() : node.top_level;
    children.push_back(nodes->size());
    Walk(types, child, {.top_level = top_level, .depth = node.depth + 1}, nodes);
  }
}

std::string EncodeType(const Node& node, const std::vector<size_t>& children) {
  const bool lost_values = node.kind == proto::kMap && children.size() == 1;
  std::string type =
      proto::Encode(proto::kTypeKind, lost_values ? uint64_t{proto::kList} : node.kind);
  for (const size_t child : children) {
    type += proto::Encode(proto::kTypeSubtypes, child);
    if (node.kind != proto::kStruct) continue;
    type += proto::Encode(proto::kTypeFieldNames, std::to_string(child));
  }
  for (const proto::Field& field : proto::FieldsOf(node.type)) {
    if (field.number > proto::kTypeFieldNames) type += proto::Encode(field);
  }
  return proto::Encode(proto::kFooterTypes, type);
}

/// The columns from `end` on become top-level ones, which keep their numbers but are never read.
std::string FooterCutAt(std::string_view footer, const std::vector<Node>& nodes, size_t end) {
  std::string cut;
  for (size_t id = 0; id < nodes.size(); ++id) {
    std::vector<size_t> children = nodes[id].children;
    std::erase_if(children, [&](size_t child) { return child >= end; });
    for (size_t spare = end; id == 0 && spare < nodes.size(); ++spare) children.push_back(spare);
    cut += id < end ? EncodeType(nodes[id], children) : EncodeType({.kind = proto::kInt}, {});
  }
  for (const proto::Field& field : proto::FieldsOf(footer)) {
    if (field.number != proto::kFooterTypes && field.number != kFooterUserMetadata &&
        field.number != kFooterStatistics) {
      cut += proto::Encode(field);
    }
  }
  return cut;
}

/// Under any compression, a chunk may be stored as it is.
std::string InChunks(std::string_view bytes, uint64_t block_size) {
  const size_t most = std::clamp<uint64_t>(block_size, 1, 1 << 16);
  std::string chunks;
  for (size_t at = 0; at < bytes.size(); at += most) {
    const std::string_view chunk = bytes.substr(at, most);
    const size_t header = chunk.size() << 1 | 1;
    for (const int shift : {0, 8, 16}) chunks += static_cast<char>(header >> shift);
    chunks += chunk;
  }
  return chunks;
}

std::string WithPostscript(std::string footer, std::string_view original) {
  if (proto::NumberAt(original, kPostscriptCompression) != 0) {
    footer = InChunks(footer, proto::NumberAt(original, kPostscriptBlockSize));
  }
  std::string postscript = proto::Encode(kPostscriptFooterLength, footer.size());
  for (const proto::Field& field : proto::FieldsOf(original)) {
    if (field.number == kPostscriptCompression || field.number == kPostscriptBlockSize ||
        field.number == kPostscriptVersion || field.number == kPostscriptWriterVersion) {
      postscript += proto::Encode(field);
    }
  }
  postscript += proto::Encode(kPostscriptMagic, "ORC");
  return footer + postscript + static_cast<char>(postscript.size());
}

}  // namespace

bool OrcKeyView::HasNullKey(const arrow::ArrayData& decoded) const {
  // The tree was cut after the keys, so the last child always leads to them.
  const arrow::ArrayData* data = &decoded;
  for (int level = 0; level < depth; ++level) {
    if (data->type->id() == arrow::Type::MAP) data = data->child_data.back().get();
    data = data->child_data.back().get();
  }
  return data->GetNullCount() > 0;
}

Result<std::vector<OrcKeyView>> MakeOrcKeyViews(const std::shared_ptr<InputFile>& file,
                                                std::string_view file_tail,
                                                const std::vector<std::string>& columns) {
  const std::string_view postscript = proto::MessagesAt(file_tail, proto::kTailPostscript).at(0);
  const std::string_view footer = proto::MessagesAt(file_tail, proto::kTailFooter).at(0);
  std::vector<Node> nodes;
  Walk(proto::MessagesAt(footer, proto::kFooterTypes), 0, {}, &nodes);
  const auto names = proto::MessagesAt(nodes.front().type, proto::kTypeFieldNames);

  std::vector<const Node*> maps;
  for (const Node& node : nodes) {
    if (node.kind == proto::kMap && node.children.size() == 2 &&
        std::find(columns.begin(), columns.end(), names.at(node.top_level)) != columns.end()) {
      maps.push_back(&node);
    }
  }
  STK_TRY(kViewTypesLimit.Check(std::ssize(maps) * std::ssize(nodes)));
  std::sort(maps.begin(), maps.end(),
            [](const Node* a, const Node* b) { return a->children[1] < b->children[1]; });
  std::vector<OrcKeyView> views;
  for (const Node* map : maps) {
    std::string tail = WithPostscript(FooterCutAt(footer, nodes, map->children[1]), postscript);
    views.push_back({.file = std::make_shared<ExtendedFile>(file, std::move(tail)),
                     .column = std::string(names[map->top_level]),
                     .alias = std::to_string(nodes.front().children[map->top_level]),
                     .depth = map->depth});
  }
  return views;
}

}  // namespace scantoken
