#include "core/columnar/orc/orc_types.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/limits.h"
#include "core/columnar/orc/orc_proto.h"

namespace scantoken {
namespace {

namespace proto = orc_proto;

constexpr uint64_t kMostDigits = 38;

Status CheckTypes(const std::vector<std::string_view>& types) {
  // Types form a tree, listed with each parent before its children.
  std::vector<int64_t> depths(types.size());
  for (size_t index = 0; index < types.size(); ++index) {
    STK_TRY(kTypeDepthLimit.Check(depths[index]));
    const std::string_view type = types[index];
    const uint64_t kind = proto::NumberAt(type, proto::kTypeKind);
    if (kind == proto::kUnion) return Error(Code::kUnsupported, "union columns are not supported");
    if (kind == proto::kDecimal &&
        std::max(proto::NumberAt(type, proto::kTypePrecision),
                 proto::NumberAt(type, proto::kTypeScale)) > kMostDigits) {
      return Error(Code::kCorrupt, "a decimal column has over ", kMostDigits, " digits");
    }
    for (const uint64_t child : proto::PackedNumbersAt(type, proto::kTypeSubtypes)) {
      if (child <= index || child >= types.size() || depths[child] != 0) {
        return Error(Code::kCorrupt, "its types do not form a tree");
      }
      depths[child] = depths[index] + 1;
    }
  }
  return Status::OK();
}

}  // namespace

Status CheckOrcTypes(std::string_view file_tail) {
  for (const std::string_view footer : proto::MessagesAt(file_tail, proto::kTailFooter)) {
    STK_TRY(CheckTypes(proto::MessagesAt(footer, proto::kFooterTypes)));
  }
  return Status::OK();
}

}  // namespace scantoken
