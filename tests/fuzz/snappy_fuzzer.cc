// Holds our Snappy decoder to its bounds, and to the answers of Google's, which Arrow contains.

#include <arrow/util/compression.h>

#include <algorithm>
#include <vector>

#include "core/columnar/parquet/byte_buffer.h"
#include "core/columnar/parquet/snappy.h"
#include "core/columnar/parquet/varint.h"
#include "tests/fuzz/target.h"
#include "tests/support/random_data.h"

namespace scantoken::test {
namespace {

arrow::util::Codec& Reference() {
  static const auto codec = arrow::util::Codec::Create(arrow::Compression::SNAPPY).ValueOrDie();
  return *codec;
}

bool Check(std::string_view bytes) {
  const auto* stream = reinterpret_cast<const uint8_t*>(bytes.data());
  const int64_t stream_size = std::ssize(bytes);
  const uint8_t* body = stream;
  uint64_t claimed = 0;
  // Google's decoder also refuses a size that is padded to over five bytes.
  if (!pq::ReadVarint(&body, stream + std::min<int64_t>(stream_size, 5), &claimed)) return false;
  if (claimed > 1 << 20) return false;
  const auto size = static_cast<int64_t>(claimed);
  std::vector<uint8_t> expected(size + 1);
  const bool is_valid = Reference().Decompress(stream_size, stream, size, expected.data()).ok();

  std::vector<uint8_t> input(stream_size + pq::kSlack, 0xF4);
  std::copy_n(stream, stream_size, input.begin());
  std::vector<uint8_t> output(size + pq::kSlack);
  Require(pq::ExpandSnappy(input.data(), stream_size, output.data(), size) == is_valid,
          "both decoders accept the same streams");
  Require(!is_valid || std::equal(output.begin(), output.begin() + size, expected.begin()),
          "both decoders give the same bytes");
  return is_valid;
}

std::string Compressed(std::string_view bytes) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  std::string stream(Reference().MaxCompressedLen(std::ssize(bytes), data), '\0');
  stream.resize(*Reference().Compress(std::ssize(bytes), data, std::ssize(stream),
                                      reinterpret_cast<uint8_t*>(stream.data())));
  return stream;
}

/// Runs that repeat at many distances.
std::string Repetitive(Random& random, size_t size) {
  std::string bytes(1, 'a');
  while (bytes.size() < size) {
    const size_t distance =
        1 + random.Below(std::min<int64_t>(std::ssize(bytes), 1 << random.Below(12)));
    for (int64_t run = random.Below(80); run > 0; --run) bytes += bytes[bytes.size() - distance];
    for (int64_t run = random.Below(9); run > 0; --run) bytes += static_cast<char>(random.Bits());
  }
  return bytes;
}

}  // namespace

Target MakeTarget() {
  Random random(1);
  std::vector<std::string> seeds;
  for (size_t size = 4; size <= 8192; size *= 2)
    seeds.push_back(Compressed(Repetitive(random, size)));
  return {.seeds = seeds, .run = [](std::string_view input) {
            Check(Compressed(input));
            return Check(input);
          }};
}

}  // namespace scantoken::test
