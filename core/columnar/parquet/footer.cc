#include "core/columnar/parquet/footer.h"

#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/size_statistics.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/columnar/parquet/byte_buffer.h"
#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/file_bytes.h"
#include "core/source/conform.h"

namespace scantoken::pq {
namespace {

using parquet::arrow::SchemaField;

constexpr std::string_view kMagic = "PAR1";
constexpr int64_t kMagicBytes = 4;
/// The footer's length and the magic number.
constexpr int64_t kTrailerBytes = 8;
/// Far beyond any real file, and small enough that sums of rows or sizes cannot overflow.
constexpr int64_t kMostPlausible = int64_t{1} << 46;

std::string_view TextOf(const uint8_t* bytes, int64_t size) {
  return {reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)};
}

/// Reads into `buffer`.
Result<std::string_view> ReadFooterBytes(const InputFile& input, Counters* counters,
                                         ByteBuffer* buffer) {
  const int64_t size = input.info().size;
  if (size < kMagicBytes + kTrailerBytes) return Damaged("it is too short to be a Parquet file");
  const int64_t tail = std::min<int64_t>(size, input.is_remote() ? 64 << 10 : 8 << 10);
  STK_TRY(ReadCounted(input, {size - tail, tail}, counters, buffer));
  const uint8_t* trailer = buffer->data() + tail - kTrailerBytes;
  const std::string_view magic = TextOf(trailer + 4, kMagicBytes);
  if (magic == "PARE") return Error(Code::kUnsupported, "encrypted Parquet is not supported");
  if (magic != kMagic) {
    return Damaged("it does not end as a Parquet file does; it is cut short or of another kind");
  }
  const int64_t length = LoadAs<uint32_t>(trailer);
  if (length > size - kMagicBytes - kTrailerBytes) {
    return Damaged("its footer claims ", length, " bytes, more than the file holds");
  }
  if (length <= tail - kTrailerBytes) return TextOf(trailer - length, length);
  STK_TRY(ReadCounted(input, {size - kTrailerBytes - length, length}, counters, buffer));
  return TextOf(buffer->data(), length);
}

/// `plain`, the plain type of `field`, with each INT96 in it marked as UTC.
TypePtr MarkInt96(const SchemaField& field, const TypePtr& plain,
                  const parquet::SchemaDescriptor& schema) {
  if (field.is_leaf()) {
    const bool int96 = schema.Column(field.column_index)->physical_type() == parquet::Type::INT96;
    return int96 && plain->id() == arrow::Type::TIMESTAMP
               ? arrow::timestamp(arrow::TimeUnit::MICRO, "UTC")
               : plain;
  }
  arrow::FieldVector children = plain->fields();
  if (children.size() != field.children.size()) return plain;
  for (size_t i = 0; i < children.size(); ++i) {
    children[i] = children[i]->WithType(MarkInt96(field.children[i], children[i]->type(), schema));
  }
  switch (plain->id()) {
    case arrow::Type::STRUCT:
      return arrow::struct_(children);
    case arrow::Type::LIST:
      return arrow::list(children[0]);
    case arrow::Type::MAP:
      return std::make_shared<arrow::MapType>(children[0]);
    default:
      return plain;
  }
}

Result<std::shared_ptr<const MappedSchema>> MapSchema(
    std::shared_ptr<parquet::FileMetaData> metadata) {
  auto mapped = std::make_shared<MappedSchema>();
  mapped->metadata = std::move(metadata);
  const parquet::SchemaDescriptor* descriptor = mapped->metadata->schema();
  STK_TRY(parquet::arrow::SchemaManifest::Make(descriptor, mapped->metadata->key_value_metadata(),
                                               ArrowProperties(), &mapped->manifest));
  arrow::FieldVector fields;
  for (const SchemaField& stored : mapped->manifest.schema_fields) {
    const arrow::Field& field = *stored.field;
    if (!IsUtf8(field.name())) return Damaged("column name ", Quote(field.name()), " is not UTF-8");
    const Result<TypePtr> plain = PlainType(field.type());
    STK_TRY(Annotate(plain.status(), "column " + Quote(field.name())));
    fields.push_back(
        arrow::field(field.name(), MarkInt96(stored, *plain, *descriptor), field.nullable()));
  }
  mapped->schema = arrow::schema(std::move(fields));
  for (const auto& field : mapped->schema->fields()) {
    if (mapped->schema->GetFieldIndex(field->name()) < 0) {
      return Error(Code::kUnsupported, "two columns are named ", Quote(field->name()));
    }
  }
  return mapped;
}

bool HaveSameSchema(const parquet::FileMetaData& a, const parquet::FileMetaData& b) {
  const auto& ours = a.key_value_metadata();
  const auto& theirs = b.key_value_metadata();
  const bool same_notes = ours && theirs
                              ? ours->keys() == theirs->keys() && ours->values() == theirs->values()
                              : ours == theirs;
  // SchemaDescriptor::Equals would compare only the leaves.
  return same_notes && a.schema()->group_node()->Equals(b.schema()->group_node());
}

/// A count is answered from these numbers alone, so each is held against a second witness.
Status ListRowGroups(Footer* footer) {
  const parquet::FileMetaData& metadata = *footer->metadata;
  const bool has_columns = metadata.num_columns() > 0;
  const bool repeated = has_columns && metadata.schema()->Column(0)->max_repetition_level() > 0;
  for (int index = 0; index < metadata.num_row_groups(); ++index) {
    std::unique_ptr<parquet::RowGroupMetaData> group = metadata.RowGroup(index);
    const int64_t rows = group->num_rows();
    if (rows < 0 || rows > kMostPlausible - footer->row_count) {
      return Damaged("row group ", index, " claims ", rows, " rows");
    }
    if (rows == 0) continue;
    if (group->num_columns() != metadata.num_columns()) {
      return Damaged("row group ", index, " does not have the schema's columns");
    }
    const int64_t values = has_columns ? group->ColumnChunk(0)->num_values() : rows;
    if (repeated ? values < rows : values != rows) {
      return Damaged("row group ", index, " claims ", rows, " rows but has ", values, " values");
    }
    const RowRange range{footer->row_count, footer->row_count + rows};
    footer->groups.push_back({index, range, std::move(group)});
    footer->row_count = range.end;
  }
  // Some writers leave the file's own total at zero.
  if (metadata.num_rows() > footer->row_count) {
    return Damaged("it claims ", metadata.num_rows(), " rows but its row groups hold ",
                   footer->row_count);
  }
  return Status::OK();
}

const SchemaField* ChildNamed(const SchemaField& parent, const std::string& name) {
  for (const SchemaField& child : parent.children) {
    if (child.field->name() == name) return &child;
  }
  return nullptr;
}

void AddAllLeaves(const SchemaField& field, std::vector<int>* leaves) {
  if (field.is_leaf()) leaves->push_back(field.column_index);
  for (const SchemaField& child : field.children) AddAllLeaves(child, leaves);
}

void AddWantedLeaves(const SchemaField& field, const arrow::DataType& wanted,
                     std::vector<int>* leaves) {
  if (field.field->type()->id() != arrow::Type::STRUCT || wanted.id() != arrow::Type::STRUCT) {
    AddAllLeaves(field, leaves);
    return;
  }
  const size_t before = leaves->size();
  for (const auto& member : wanted.fields()) {
    if (const SchemaField* child = ChildNamed(field, member->name())) {
      AddWantedLeaves(*child, *member->type(), leaves);
    }
  }
  // Some field is needed to tell where the struct itself is null.
  if (leaves->size() == before && !field.children.empty()) {
    AddAllLeaves(field.children.front(), leaves);
  }
}

}  // namespace

Result<std::string> Footer::ReadBytes(const Context& context, const InputFile& input,
                                      Counters* counters) {
  STK_TRY(context.cancel.Check());
  ByteBuffer buffer(context.pool());
  STK_ASSIGN(const std::string_view bytes, ReadFooterBytes(input, counters, &buffer));
  return std::string(bytes);
}

Result<std::shared_ptr<const Footer>> Footer::Parse(std::string_view bytes, int64_t file_size,
                                                    const Footer* similar) {
  const int64_t length = std::ssize(bytes);
  auto footer = std::make_shared<Footer>();
  footer->metadata = parquet::FileMetaData::Make(bytes.data(), length, ThriftLimits(length));
  footer->offset = file_size - kTrailerBytes - length;
  footer->hash = Checksum(bytes);
  if (similar != nullptr && HaveSameSchema(*similar->metadata, *footer->metadata)) {
    footer->mapped = similar->mapped;
  } else {
    STK_ASSIGN(footer->mapped, MapSchema(footer->metadata));
  }
  footer->schema = footer->mapped->schema;
  STK_TRY(ListRowGroups(footer.get()));
  return footer;
}

std::optional<Leaf> Footer::FindLeaf(const ColumnPath& path) const {
  const int index = schema->GetFieldIndex(path.front());
  const SchemaField* field = &mapped->manifest.schema_fields[index];
  TypePtr type = schema->field(index)->type();
  for (size_t depth = 1; depth < path.size(); ++depth) {
    field = ChildNamed(*field, path[depth]);
    if (field == nullptr) return std::nullopt;
    type = static_cast<const arrow::StructType&>(*type).GetFieldByName(path[depth])->type();
  }
  if (!field->is_leaf()) return std::nullopt;
  return Leaf::Make(*metadata->schema(), field->column_index, std::move(type));
}

void Footer::AddLeaves(int index, const arrow::DataType& wanted, std::vector<int>* leaves) const {
  AddWantedLeaves(mapped->manifest.schema_fields[index], wanted, leaves);
}

void Footer::AddLeaves(const ColumnPath& path, std::vector<int>* leaves) const {
  TypePtr wanted = arrow::struct_(arrow::FieldVector());
  for (size_t depth = path.size() - 1; depth > 0; --depth) {
    wanted = arrow::struct_({arrow::field(path[depth], wanted)});
  }
  AddLeaves(schema->GetFieldIndex(path.front()), *wanted, leaves);
}

Status Footer::CheckRange(ByteRange range) const {
  if (range.offset >= kMagicBytes && range.length >= 0 && range.length <= offset - range.offset) {
    return Status::OK();
  }
  return Damaged("the footer points to ", range.length, " bytes at ", range.offset,
                 ", outside the file's data");
}

Result<ByteRange> Footer::Locate(const parquet::ColumnChunkMetaData& chunk) const {
  if (chunk.crypto_metadata()) return Error(Code::kUnsupported, "the column is encrypted");
  if (!chunk.file_path().empty()) {
    return Error(Code::kUnsupported, "the column's data is in another file");
  }
  ByteRange range{chunk.data_page_offset(), chunk.total_compressed_size()};
  if (chunk.has_dictionary_page() && chunk.dictionary_page_offset() > 0) {
    range.offset = std::min(range.offset, chunk.dictionary_page_offset());
  }
  STK_TRY(CheckRange(range));
  // These writers left the dictionary's header out of the size.
  if (metadata->writer_version().VersionLt(
          parquet::ApplicationVersion::PARQUET_816_FIXED_VERSION())) {
    range.length = std::min(range.length + 100, offset - range.offset);
  }
  return range;
}

parquet::ReaderProperties ThriftLimits(int64_t length) {
  parquet::ReaderProperties properties;
  const auto most = static_cast<int32_t>(std::clamp<int64_t>(length, 1, INT32_MAX));
  properties.set_thrift_string_size_limit(most);
  properties.set_thrift_container_size_limit(most);
  return properties;
}

parquet::ArrowReaderProperties ArrowProperties() {
  parquet::ArrowReaderProperties properties(/*use_threads=*/false);
  properties.set_pre_buffer(false);
  properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  return properties;
}

int64_t DecodedBytes(const parquet::ColumnChunkMetaData& chunk, const Leaf* leaf) {
  const auto plausible = [](int64_t count) {
    return std::clamp<int64_t>(count, 0, kMostPlausible);
  };
  const int64_t values = plausible(chunk.num_values());
  if (leaf != nullptr && leaf->width > 0) return plausible(values * std::min(leaf->width, 1 << 16));
  if (chunk.type() != parquet::Type::BYTE_ARRAY) {
    return std::max(values * 8, plausible(chunk.total_uncompressed_size()));
  }
  const std::shared_ptr<parquet::SizeStatistics> sizes = chunk.size_statistics();
  const int64_t encoded = chunk.total_uncompressed_size();
  return values * 4 +
         plausible(sizes ? sizes->unencoded_byte_array_data_bytes.value_or(encoded) : encoded);
}

}  // namespace scantoken::pq
