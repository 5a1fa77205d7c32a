// Holds our Snappy decoder to its bounds, and to the answers of Google's, which Arrow contains.

#include <arrow/util/compression.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/columnar/parquet/byte_buffer.h"
#include "core/columnar/parquet/snappy.h"
#include "core/columnar/parquet/varint.h"

namespace scantoken::pq {
namespace {

arrow::util::Codec& Reference() {
  static const auto codec = arrow::util::Codec::Create(arrow::Compression::SNAPPY).ValueOrDie();
  return *codec;
}

void Check(const uint8_t* stream, int64_t stream_size) {
  const uint8_t* body = stream;
  uint64_t claimed = 0;
  // Google's decoder also refuses a size that is padded to over five bytes.
  if (!ReadVarint(&body, stream + std::min<int64_t>(stream_size, 5), &claimed)) return;
  if (claimed > 1 << 20) return;
  const auto size = static_cast<int64_t>(claimed);
  std::vector<uint8_t> expected(size + 1);
  const bool is_valid = Reference().Decompress(stream_size, stream, size, expected.data()).ok();

  std::vector<uint8_t> input(stream_size + kSlack, 0xF4);
  std::copy_n(stream, stream_size, input.begin());
  std::vector<uint8_t> output(size + kSlack);
  if (ExpandSnappy(input.data(), stream_size, output.data(), size) != is_valid) std::abort();
  if (is_valid && !std::equal(output.begin(), output.begin() + size, expected.begin()))
    std::abort();
}

void CheckBothWays(const uint8_t* bytes, int64_t size) {
  Check(bytes, size);
  std::vector<uint8_t> stream(Reference().MaxCompressedLen(size, bytes));
  Check(stream.data(), *Reference().Compress(size, bytes, std::ssize(stream), stream.data()));
}

}  // namespace
}  // namespace scantoken::pq

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  scantoken::pq::CheckBothWays(data, static_cast<int64_t>(size));
  return 0;
}
