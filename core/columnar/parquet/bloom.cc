#include "core/columnar/parquet/bloom.h"

#include <arrow/type.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/thrift.h"

// Arrow reads a whole filter, often a megabyte, where one value needs 32 bytes of it.

namespace scantoken::pq {
namespace {

/// With more values than this, some false positive is all but sure.
constexpr size_t kMostValues = 1024;
constexpr int64_t kBlockBytes = 32;
constexpr int64_t kHeaderBytes = 64;

template <typename T>
uint64_t HashOf(T value) {
  return XXH64(&value, sizeof(value), 0);
}

/// Adds the hash of each way to store `value`. False if they cannot all be listed.
bool AddHashes(const Leaf& leaf, const Value& value, std::vector<uint64_t>* hashes) {
  if (const auto* bytes = std::get_if<std::string>(&value)) {
    hashes->push_back(XXH64(bytes->data(), bytes->size(), 0));
    return true;
  }
  const Int128 number = std::get<Int128>(value);
  if (leaf.is_float) {
    const double real = OrderedToFloat(static_cast<int64_t>(number));
    if (std::isnan(real) || leaf.stored_width == 2) return false;
    for (const double each : {real, real == 0 ? -real : real}) {
      hashes->push_back(leaf.stored_width == 8 ? HashOf(each) : HashOf(static_cast<float>(each)));
    }
  } else if (leaf.is_integer || leaf.conversion == Conversion::kNarrow) {
    hashes->push_back(leaf.stored_width == 8 ? HashOf(static_cast<uint64_t>(number))
                                             : HashOf(static_cast<uint32_t>(number)));
  } else if (leaf.conversion == Conversion::kFixedBytesToDecimal) {
    std::array<uint8_t, sizeof(Int128)> bytes{};
    for (int i = 0; i < leaf.stored_width; ++i) {
      bytes[leaf.stored_width - 1 - i] = static_cast<uint8_t>(number >> (8 * i));
    }
    hashes->push_back(XXH64(bytes.data(), leaf.stored_width, 0));
  } else {
    return false;
  }
  return true;
}

/// Whether a union holds its first member: split blocks, xxHash and no compression in turn.
bool IsFirstChoice(ThriftReader& reader, ThriftReader::Field choice) {
  reader.EnterStruct(choice);
  bool is_first = false;
  for (ThriftReader::Field member; reader.Next(&member); reader.Skip(member)) {
    is_first = member.id == 1;
  }
  return is_first;
}

/// Where the filter's blocks are, or nothing if it is of an unknown kind.
Result<std::optional<ByteRange>> LocateBlocks(const Footer& footer, Window& window,
                                              int64_t offset) {
  STK_TRY(footer.CheckRange({offset, 1}));
  STK_ASSIGN(const Bytes bytes,
             window.Get({offset, std::min(kHeaderBytes, footer.offset - offset)}));
  ThriftReader reader(bytes.data, bytes.end());
  int64_t size = 0;
  int known_choices = 0;
  for (ThriftReader::Field field; reader.Next(&field);) {
    if (field.id == 1) {
      size = reader.Int32(field);
    } else if (field.id >= 2 && field.id <= 4) {
      known_choices += IsFirstChoice(reader, field) ? 1 : 0;
    } else {
      reader.Skip(field);
    }
  }
  if (!reader.ok() || known_choices != 3 || size <= 0 || size % kBlockBytes != 0)
    return std::nullopt;
  const ByteRange blocks{offset + (reader.position() - bytes.data), size};
  STK_TRY(footer.CheckRange(blocks));
  return blocks;
}

bool BlockHas(const uint8_t* block, uint32_t key) {
  static constexpr std::array<uint32_t, 8> kSalts = {0x47b6137b, 0x44974d91, 0x8824ad5b,
                                                     0xa2b7289d, 0x705495c7, 0x2df1424b,
                                                     0x9efc4947, 0x5c6bfb31};
  for (size_t i = 0; i < kSalts.size(); ++i) {
    if ((LoadAs<uint32_t>(block + 4 * i) >> ((key * kSalts[i]) >> 27) & 1) == 0) return false;
  }
  return true;
}

}  // namespace

Result<bool> BloomRulesOut(ReadState& state, const Leaf& leaf,
                           const parquet::ColumnChunkMetaData& chunk, const ValueSet& values) {
  const std::optional<int64_t> offset = chunk.bloom_filter_offset();
  if (!offset) return false;
  const std::optional<std::vector<Value>> members = values.Enumerate(*leaf.type, kMostValues);
  if (!members || members->empty()) return false;
  std::vector<uint64_t> hashes;
  for (const Value& member : *members) {
    if (!AddHashes(leaf, member, &hashes)) return false;
  }
  Window window(&state.bytes);
  STK_ASSIGN(const std::optional<ByteRange> blocks, LocateBlocks(*state.footer, window, *offset));
  if (!blocks) return false;

  // Sorted hashes go through the blocks in order.
  std::sort(hashes.begin(), hashes.end());
  const auto place_of = [&](uint64_t hash) {
    const uint64_t block = ((hash >> 32) * (blocks->length / kBlockBytes)) >> 32;
    return blocks->offset + static_cast<int64_t>(block) * kBlockBytes;
  };
  const int64_t ahead = state.bytes.input()->is_remote() ? 1 << 20 : 4 << 10;
  for (const uint64_t hash : hashes) {
    const int64_t place = place_of(hash);
    STK_ASSIGN(const Bytes block,
               window.Get({place, kBlockBytes},
                          std::min(place + ahead, place_of(hashes.back()) + kBlockBytes)));
    if (BlockHas(block.data, static_cast<uint32_t>(hash))) return false;
  }
  return true;
}

}  // namespace scantoken::pq
