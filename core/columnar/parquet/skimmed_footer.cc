#include "core/columnar/parquet/skimmed_footer.h"

#include <parquet/statistics.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "core/columnar/parquet/thrift.h"

namespace scantoken::pq {
namespace {

using Field = ThriftReader::Field;

// Field numbers of parquet.thrift.
constexpr int kFileRows = 3;
constexpr int kFileGroups = 4;
constexpr int kGroupChunks = 1;
constexpr int kGroupRows = 3;
constexpr int kChunkMetadata = 3;
constexpr int kMetadataType = 1;
constexpr int kMetadataValues = 5;
constexpr int kMetadataStatistics = 12;
enum StatisticsField : uint8_t { kNulls = 3, kMax = 5, kMin = 6, kMaxIsExact = 7, kMinIsExact = 8 };

constexpr int64_t kMostRows = int64_t{1} << 40;

const uint8_t* Begin(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

ThriftReader ReaderAt(std::string_view bytes, uint32_t offset) {
  return {Begin(bytes) + offset, Begin(bytes) + bytes.size()};
}

void ParseStatistics(ThriftReader& reader, parquet::EncodedStatistics* statistics) {
  for (Field field; reader.Next(&field);) {
    switch (field.id) {
      case kNulls:
        statistics->set_null_count(reader.Int64(field));
        break;
      case kMax:
        statistics->set_max(std::string(reader.Binary(field)));
        break;
      case kMin:
        statistics->set_min(std::string(reader.Binary(field)));
        break;
      case kMaxIsExact:
        statistics->is_max_value_exact = reader.Flag(field);
        break;
      case kMinIsExact:
        statistics->is_min_value_exact = reader.Flag(field);
        break;
      default:
        reader.Skip(field);
    }
  }
}

struct Chunk {
  int physical_type = -1;
  int64_t values = -1;
};

/// `statistics` may be null.
std::optional<Chunk> ParseChunk(ThriftReader reader, parquet::EncodedStatistics* statistics) {
  Chunk chunk;
  for (Field outer; reader.Next(&outer);) {
    if (outer.id != kChunkMetadata) {
      reader.Skip(outer);
      continue;
    }
    reader.EnterStruct(outer);
    for (Field field; reader.Next(&field);) {
      if (field.id == kMetadataType) {
        chunk.physical_type = reader.Int32(field);
      } else if (field.id == kMetadataValues) {
        chunk.values = reader.Int64(field);
      } else if (field.id == kMetadataStatistics && statistics != nullptr) {
        reader.EnterStruct(field);
        ParseStatistics(reader, statistics);
      } else {
        reader.Skip(field);
      }
    }
  }
  return reader.ok() ? std::optional(chunk) : std::nullopt;
}

/// Gives the group's rows, or -1 if it has no count.
int64_t SkimGroup(ThriftReader& reader, std::string_view bytes, std::vector<uint32_t>* chunks) {
  int64_t rows = -1;
  for (Field field; reader.Next(&field);) {
    if (field.id == kGroupRows) {
      rows = reader.Int64(field);
    } else if (field.id == kGroupChunks) {
      for (uint64_t left = reader.EnterStructList(field); left > 0 && reader.ok(); --left) {
        chunks->push_back(static_cast<uint32_t>(reader.position() - Begin(bytes)));
        for (Field member; reader.Next(&member);) reader.Skip(member);
      }
    } else {
      reader.Skip(field);
    }
  }
  return rows;
}

}  // namespace

SkimmedFooter::SkimmedFooter(std::string bytes, std::string* shape)
    : bytes_(std::move(bytes)), is_well_formed_(Skim(shape)) {}

bool SkimmedFooter::Skim(std::string* shape) {
  ThriftReader reader = ReaderAt(bytes_, 0);
  int64_t claimed_rows = -1;
  int group_lists = 0;
  for (Field field; reader.Next(&field);) {
    if (field.id == kFileRows) {
      claimed_rows = reader.Int64(field);
    } else if (field.id == kFileGroups) {
      ++group_lists;
      for (uint64_t left = reader.EnterStructList(field); left > 0 && reader.ok(); --left) {
        std::vector<uint32_t> chunks;
        const int64_t rows = SkimGroup(reader, bytes_, &chunks);
        if (rows <= 0 || rows > kMostRows - row_count() || chunks.empty()) return false;
        // As when parsing in full, the first column is a second witness to the count.
        const auto first = ParseChunk(ReaderAt(bytes_, chunks.front()), nullptr);
        if (!first || first->values != rows) return false;
        groups_.push_back({{row_count(), row_count() + rows}, std::move(chunks)});
      }
    } else {
      const uint8_t* value = reader.position();
      reader.Skip(field);
      *shape += std::to_string(field.id) + ':' + static_cast<char>(field.type);
      shape->append(reinterpret_cast<const char*>(value), reader.position() - value);
    }
  }
  return reader.ok() && group_lists == 1 && claimed_rows == row_count();
}

bool SkimmedFooter::IsSound(size_t leaf_count) const {
  return is_well_formed_ && std::all_of(groups_.begin(), groups_.end(), [&](const Group& group) {
           return group.chunks.size() == leaf_count;
         });
}

bool SkimmedFooter::ReadStatistics(const Group& group, int leaf, int physical_type,
                                   parquet::EncodedStatistics* statistics) const {
  const auto chunk = ParseChunk(ReaderAt(bytes_, group.chunks[leaf]), statistics);
  return chunk && chunk->physical_type == physical_type;
}

}  // namespace scantoken::pq
