#include "core/columnar/parquet/page_header.h"

#include <algorithm>

#include "core/columnar/parquet/thrift.h"

namespace scantoken::pq {
namespace {

using Field = ThriftReader::Field;

/// Reads the struct that is particular to a page of `kind`.
void ReadDetails(ThriftReader& reader, PageKind kind, PageHeader* header) {
  const bool v2 = kind == PageKind::kDataV2;
  for (Field field; reader.Next(&field);) {
    if (field.id == 1) {
      header->value_count = reader.Int32(field);
    } else if (field.id == (v2 ? 4 : 2)) {
      header->encoding = Encoding{reader.Int32(field)};
    } else if (field.id == 3 && kind == PageKind::kData) {
      header->level_encoding = Encoding{reader.Int32(field)};
    } else if (field.id == 5 && v2) {
      header->definition_bytes = reader.Int32(field);
    } else if (field.id == 6 && v2) {
      header->repetition_bytes = reader.Int32(field);
    } else if (field.id == 7 && v2) {
      header->is_compressed = reader.Flag(field);
    } else {
      reader.Skip(field);
    }
  }
}

std::optional<PageKind> KindOfDetails(int field_id) {
  if (field_id == 5) return PageKind::kData;
  if (field_id == 7) return PageKind::kDictionary;
  if (field_id == 8) return PageKind::kDataV2;
  return std::nullopt;
}

bool IsSensible(const PageHeader& header) {
  const int64_t levels = int64_t{header.definition_bytes} + header.repetition_bytes;
  const bool has_values = header.is_data() || header.kind == PageKind::kDictionary;
  return header.definition_bytes >= 0 && header.repetition_bytes >= 0 &&
         levels <= std::min(header.stored_bytes, header.uncompressed_bytes) &&
         (!has_values || header.value_count >= 0);
}

}  // namespace

std::optional<PageHeader> PageHeader::Parse(const uint8_t* begin, const uint8_t* end) {
  ThriftReader reader(begin, end);
  PageHeader header;
  for (Field field; reader.Next(&field);) {
    if (field.id == 1) {
      header.kind = PageKind{reader.Int32(field)};
    } else if (field.id == 2) {
      header.uncompressed_bytes = reader.Int32(field);
    } else if (field.id == 3) {
      header.stored_bytes = reader.Int32(field);
    } else if (field.id == 4) {
      header.crc = static_cast<uint32_t>(reader.Int32(field));
    } else if (KindOfDetails(field.id) == header.kind) {
      reader.EnterStruct(field);
      ReadDetails(reader, header.kind, &header);
    } else {
      reader.Skip(field);
    }
  }
  if (!reader.ok() || !IsSensible(header)) return std::nullopt;
  header.header_bytes = static_cast<int32_t>(reader.position() - begin);
  return header;
}

}  // namespace scantoken::pq
