#include "core/columnar/parquet/values.h"

#include <string_view>

#include "core/base/text.h"
#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/kernels.h"

namespace scantoken::pq {

Status FindPlainByteArrays(Bytes bytes, int64_t* position, size_t count, Extent* extents) {
  int64_t at = *position;
  for (size_t i = 0; i < count && at <= bytes.size; ++i) {
    const auto length = LoadAs<uint32_t>(bytes.data + at);
    extents[i] = {static_cast<uint32_t>(at + 4), length};
    at += int64_t{4} + length;
  }
  if (at > bytes.size) return Damaged("a value runs past the end of its page");
  *position = at;
  return Status::OK();
}

Status CheckUtf8(const Values& values, const uint32_t* indices, size_t count) {
  if (count == 0) return Status::OK();
  // One pass over all that lies between settles the usual case, unless few values are wanted.
  const size_t first = indices ? indices[0] : 0;
  const size_t last = indices ? indices[count - 1] : count - 1;
  const uint32_t begin = values.extents[first].start;
  const uint32_t end = values.extents[last].start + values.extents[last].length;
  if (last - first < 16 * count && IsAscii(values.bytes.data + begin, end - begin)) {
    return Status::OK();
  }
  for (size_t i = 0; i < count; ++i) {
    const Extent extent = values.extents[indices ? indices[i] : i];
    const std::string_view text(reinterpret_cast<const char*>(values.bytes.data) + extent.start,
                                extent.length);
    if (!IsUtf8(text)) return Damaged("the text ", Quote(text), " is not UTF-8");
  }
  return Status::OK();
}

}  // namespace scantoken::pq
