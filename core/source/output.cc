#include "core/source/output.h"

#include <arrow/array/array_dict.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/exec.h>
#include <arrow/record_batch.h>
#include <arrow/util/binary_view_util.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/source/conform.h"

namespace scantoken {
namespace {

using arrow::TimeUnit;
using arrow::Type;

TypePtr PortableType(const TypePtr& type) {
  switch (type->id()) {
    case Type::UINT8:
      return arrow::int16();
    case Type::UINT16:
      return arrow::int32();
    case Type::UINT32:
      return arrow::int64();
    case Type::UINT64:
      return arrow::decimal128(20, 0);
    case Type::HALF_FLOAT:
      return arrow::float32();
    case Type::FIXED_SIZE_BINARY:
      return arrow::binary();
    case Type::TIMESTAMP:
      return arrow::timestamp(TimeUnit::MICRO,
                              static_cast<const arrow::TimestampType&>(*type).timezone());
    case Type::TIME32:
    case Type::TIME64:
      return arrow::time64(TimeUnit::MICRO);
    case Type::DURATION:
      return arrow::duration(TimeUnit::MICRO);
    case Type::DECIMAL256: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(*type);
      return decimal.precision() > 38 ? type
                                      : arrow::decimal128(decimal.precision(), decimal.scale());
    }
    case Type::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(*type);
      return arrow::map(PortableType(map.key_type()),
                        map.item_field()->WithType(PortableType(map.item_type())));
    }
    case Type::LIST:
    case Type::STRUCT: {
      arrow::FieldVector fields = type->fields();
      for (auto& field : fields) field = field->WithType(PortableType(field->type()));
      return type->id() == Type::LIST ? arrow::list(fields[0]) : arrow::struct_(fields);
    }
    default:
      return type;
  }
}

TypePtr InLayout(const TypePtr& type, StringLayout layout) {
  if (layout == StringLayout::kPlain || !arrow::is_binary_like(type->id())) return type;
  if (layout == StringLayout::kDictionary) return arrow::dictionary(arrow::int32(), type);
  return type->id() == Type::STRING ? arrow::utf8_view() : arrow::binary_view();
}

bool CountsNanoseconds(const arrow::DataType& type) {
  switch (type.id()) {
    case Type::TIMESTAMP:
      return static_cast<const arrow::TimestampType&>(type).unit() == TimeUnit::NANO;
    case Type::TIME64:
      return static_cast<const arrow::TimeType&>(type).unit() == TimeUnit::NANO;
    case Type::DURATION:
      return static_cast<const arrow::DurationType&>(type).unit() == TimeUnit::NANO;
    default:
      return false;
  }
}

// Arrow's cast rounds toward zero, which would move instants before 1970 forward.
Result<ArrayPtr> ConvertOutputLeaf(const ArrayPtr& leaf, const TypePtr& type,
                                   arrow::MemoryPool* pool) {
  if (!CountsNanoseconds(*leaf->type())) return Conform(leaf, type, pool);
  const auto data = leaf->data()->Copy();
  data->type = type;
  STK_ASSIGN(data->buffers[1], arrow::AllocateBuffer((data->offset + data->length) * 8, pool));
  const auto* nanoseconds = leaf->data()->GetValues<int64_t>(1);
  auto* microseconds = data->GetMutableValues<int64_t>(1);
  for (int64_t i = 0; i < data->length; ++i) {
    microseconds[i] = nanoseconds[i] / 1000 - (nanoseconds[i] % 1000 < 0 ? 1 : 0);
  }
  return arrow::MakeArray(data);
}

Result<ArrayPtr> ConvertColumn(const ArrayPtr& column, const TypePtr& type,
                               arrow::MemoryPool* pool) {
  if (type->id() != Type::DICTIONARY) return ConvertLeaves(column, type, ConvertOutputLeaf, pool);
  if (column->type()->Equals(*type)) return column;
  const TypePtr& value_type = static_cast<const arrow::DictionaryType&>(*type).value_type();
  STK_ASSIGN(const ArrayPtr values, Conform(column, value_type, pool));
  arrow::compute::ExecContext context(pool);
  STK_ASSIGN(const arrow::Datum coded,
             arrow::compute::DictionaryEncode(values, arrow::compute::DictionaryEncodeOptions(),
                                              &context));
  return coded.make_array();
}

bool HasOffsets(Type::type id) {
  return arrow::is_binary_like(id) || id == Type::LIST || id == Type::MAP;
}

bool StartsAtZero(const arrow::ArrayData& data) {
  if (data.offset != 0) return false;
  int64_t child_length = data.length;
  if (HasOffsets(data.type->id()) && data.length > 0) {
    if (data.GetValues<int32_t>(1)[0] != 0) return false;
    child_length = data.GetValues<int32_t>(1)[data.length];
  }
  return std::all_of(data.child_data.begin(), data.child_data.end(), [&](const auto& child) {
    return child->length == child_length && StartsAtZero(*child);
  });
}

Result<std::shared_ptr<arrow::ArrayData>> Rebase(std::shared_ptr<arrow::ArrayData> data,
                                                 arrow::MemoryPool* pool) {
  if (!StartsAtZero(*data)) {
    STK_ASSIGN(const ArrayPtr copy, arrow::Concatenate({arrow::MakeArray(data)}, pool));
    data = copy->data();
  }
  if (data->dictionary != nullptr && !StartsAtZero(*data->dictionary)) {
    data = data->Copy();
    STK_ASSIGN(data->dictionary, Rebase(data->dictionary, pool));
  }
  return data;
}

/// The bytes that some rows take, leaving out validity and any dictionary, which batches share.
int64_t BytesOf(const arrow::ArrayData& data, int64_t start, int64_t length) {
  const Type::type id = data.type->id();
  if (length == 0 || id == Type::NA) return 0;
  if (HasOffsets(id)) {
    const int32_t* offsets = data.GetValues<int32_t>(1) + start;
    const int64_t span = offsets[length] - offsets[0];
    return 4 * length +
           (data.child_data.empty() ? span : BytesOf(*data.child_data[0], offsets[0], span));
  }
  int64_t bytes = 0;
  if (id == Type::STRUCT) {
    for (const auto& child : data.child_data) bytes += BytesOf(*child, data.offset + start, length);
  } else if (arrow::is_binary_view_like(id)) {
    const auto* views = data.GetValues<arrow::BinaryViewType::c_type>(1) + start;
    for (int64_t i = 0; i < length; ++i) bytes += 16 + (views[i].is_inline() ? 0 : views[i].size());
  } else {
    bytes = (length * data.type->bit_width() + 7) / 8;
  }
  return bytes;
}

/// A ceiling on BytesOf for all of a column that needs no pass over its rows.
int64_t MostBytesOf(const arrow::ArrayData& data) {
  if (!arrow::is_binary_view_like(data.type->id())) return BytesOf(data, 0, data.length);
  int64_t bytes = 16 * data.length;
  for (size_t i = 2; i < data.buffers.size(); ++i) bytes += data.buffers[i]->size();
  return bytes;
}

}  // namespace

SchemaPtr OutputSchema(const arrow::Schema& projection, const ReadSettings& settings) {
  arrow::FieldVector fields = projection.fields();
  for (auto& field : fields) {
    const TypePtr type = settings.portable_types ? PortableType(field->type()) : field->type();
    field = field->WithType(InLayout(type, settings.strings));
  }
  return arrow::schema(std::move(fields));
}

int64_t RowsThatFit(const arrow::RecordBatch& batch, int64_t offset, int64_t most_rows,
                    int64_t most_bytes) {
  int64_t ceiling = 0;
  for (const auto& column : batch.column_data()) ceiling += MostBytesOf(*column);
  if (ceiling <= most_bytes) return most_rows;

  int64_t fitting = 1;
  while (fitting < most_rows) {
    const int64_t rows = fitting + (most_rows - fitting + 1) / 2;
    int64_t bytes = 0;
    for (const auto& column : batch.column_data()) bytes += BytesOf(*column, offset, rows);
    if (bytes <= most_bytes) {
      fitting = rows;
    } else {
      most_rows = rows - 1;
    }
  }
  return fitting;
}

Result<BatchPtr> ToOutput(const BatchPtr& batch, const SchemaPtr& schema, arrow::MemoryPool* pool) {
  if (batch->num_columns() != schema->num_fields()) {
    return Error(Code::kInternal, "a batch has ", batch->num_columns(), " columns, not ",
                 schema->num_fields());
  }
  arrow::ArrayDataVector columns = batch->column_data();
  for (int i = 0; i < schema->num_fields(); ++i) {
    const arrow::Field& field = *schema->field(i);
    auto& column = columns[i];
    if (column->type != field.type() && !column->type->Equals(*field.type(), true)) {
      const auto converted = ConvertColumn(arrow::MakeArray(column), field.type(), pool);
      if (!converted.ok()) return Annotate(converted.status(), "column " + Quote(field.name()));
      column = (*converted)->data();
    }
    STK_ASSIGN(column, Rebase(std::move(column), pool));
  }
  return arrow::RecordBatch::Make(schema, batch->num_rows(), std::move(columns));
}

}  // namespace scantoken
