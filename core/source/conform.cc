#include "core/source/conform.h"

#include <arrow/array/array_dict.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/compute/exec.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace scantoken {
namespace {

using arrow::Type;

Result<TypePtr> PlainTypeAt(const TypePtr& type, int depth);

Result<std::shared_ptr<arrow::Field>> PlainField(const arrow::Field& field, std::string name,
                                                 int depth) {
  STK_ASSIGN(TypePtr type, PlainTypeAt(field.type(), depth + 1));
  return arrow::field(std::move(name), std::move(type), field.nullable());
}

Result<TypePtr> PlainTypeAt(const TypePtr& type, int depth) {
  STK_TRY(kTypeDepthLimit.Check(depth));
  switch (type->id()) {
    case Type::DICTIONARY:
      return PlainTypeAt(static_cast<const arrow::DictionaryType&>(*type).value_type(), depth);
    case Type::EXTENSION:
      return PlainTypeAt(static_cast<const arrow::ExtensionType&>(*type).storage_type(), depth);
    case Type::LARGE_STRING:
    case Type::STRING_VIEW:
      return arrow::utf8();
    case Type::LARGE_BINARY:
    case Type::BINARY_VIEW:
      return arrow::binary();
    case Type::DATE64:
      return arrow::date32();
    case Type::DECIMAL32:
    case Type::DECIMAL64: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(*type);
      return arrow::decimal128(decimal.precision(), decimal.scale());
    }
    case Type::LIST:
    case Type::LARGE_LIST:
    case Type::FIXED_SIZE_LIST:
    case Type::LIST_VIEW:
    case Type::LARGE_LIST_VIEW: {
      STK_ASSIGN(auto item, PlainField(*type->field(0), "item", depth));
      return arrow::list(std::move(item));
    }
    case Type::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(*type);
      STK_ASSIGN(TypePtr key, PlainTypeAt(map.key_type(), depth + 1));
      STK_ASSIGN(auto value, PlainField(*map.item_field(), "value", depth));
      return arrow::map(std::move(key), std::move(value));
    }
    case Type::STRUCT: {
      arrow::FieldVector fields = type->fields();
      for (auto& field : fields) {
        STK_ASSIGN(field, PlainField(*field, field->name(), depth));
      }
      return arrow::struct_(fields);
    }
    case Type::SPARSE_UNION:
    case Type::DENSE_UNION:
    case Type::RUN_END_ENCODED:
    case Type::INTERVAL_MONTHS:
    case Type::INTERVAL_DAY_TIME:
    case Type::INTERVAL_MONTH_DAY_NANO:
      return Error(Code::kUnsupported, "the type ", type->ToString(), " is not supported");
    default:
      return type;
  }
}

Status CannotConvert(const arrow::DataType& from, const arrow::DataType& to, std::string_view why) {
  return Error(Code::kInvalidArgument, "cannot convert ", TypeName(from), " to ", TypeName(to),
               why.empty() ? "" : ": ", why);
}

Result<ArrayPtr> Cast(const arrow::Array& array, const TypePtr& type, arrow::MemoryPool* pool) {
  arrow::compute::ExecContext context(pool);
  auto cast = arrow::compute::Cast(array, type, arrow::compute::CastOptions::Safe(), &context);
  if (cast.ok() || cast.status().IsOutOfMemory() || cast.status().IsCapacityError()) return cast;
  return CannotConvert(*array.type(), *type, cast.status().message());
}

/// The casts in which Arrow rounds without saying so.
bool MayRound(const arrow::DataType& from, const arrow::DataType& to) {
  if (arrow::is_floating(from.id())) {
    return !arrow::is_floating(to.id()) || to.byte_width() < from.byte_width();
  }
  if (from.id() == Type::TIMESTAMP) return to.id() != Type::TIMESTAMP;
  return (arrow::is_decimal(from.id()) && arrow::is_floating(to.id())) ||
         (arrow::is_integer(from.id()) && (to.id() == Type::BOOL || to.id() == Type::HALF_FLOAT));
}

Result<ArrayPtr> CastExactly(const ArrayPtr& leaf, const TypePtr& type, arrow::MemoryPool* pool) {
  const Type::type from = leaf->type_id();
  if (arrow::is_integer(from) && arrow::is_decimal(type->id())) {
    // Arrow would judge by the integer's type rather than by its values.
    STK_ASSIGN(const ArrayPtr wide, Cast(*leaf, arrow::decimal128(20, 0), pool));
    return Cast(*wide, type, pool);
  }
  STK_ASSIGN(ArrayPtr cast, Cast(*leaf, type, pool));
  if (MayRound(*leaf->type(), *type)) {
    STK_ASSIGN(const ArrayPtr back, Cast(*cast, leaf->type(), pool));
    if (!back->Equals(*leaf, arrow::EqualOptions().nans_equal(true))) {
      return CannotConvert(*leaf->type(), *type, "a value would be rounded");
    }
  }
  return cast;
}

/// Gives a nested array other children, leaving its own validity and offsets as they are.
class Converter {
 public:
  Converter(LeafConverter leaf, arrow::MemoryPool* pool) : leaf_(leaf), pool_(pool) {}

  [[nodiscard]] Result<ArrayPtr> Convert(const ArrayPtr& array, const TypePtr& type) const {
    // Comparing metadata also compares the names of the children of lists and maps.
    if (array->type() == type || array->type()->Equals(*type, true)) return array;
    switch (array->type_id()) {
      case Type::NA:
        return arrow::MakeArrayOfNull(type, array->length(), pool_);
      case Type::EXTENSION:
        return Convert(static_cast<const arrow::ExtensionArray&>(*array).storage(), type);
      case Type::DICTIONARY:
        return Decode(static_cast<const arrow::DictionaryArray&>(*array), type);
      case Type::LARGE_LIST:
      case Type::FIXED_SIZE_LIST:
      case Type::LIST_VIEW:
      case Type::LARGE_LIST_VIEW: {
        STK_ASSIGN(const ArrayPtr list, AsList(*array));
        return Convert(list, type);
      }
      default:
        break;
    }
    if (!arrow::is_nested(array->type_id()) && !arrow::is_nested(type->id())) {
      return leaf_(array, type, pool_);
    }
    if (array->type_id() != type->id()) return CannotConvert(*array->type(), *type, "");
    return Nested(array, type);
  }

 private:
  [[nodiscard]] Result<ArrayPtr> Decode(const arrow::DictionaryArray& array,
                                        const TypePtr& type) const {
    // Views cannot be taken from, and entries that no row uses must not fail the conversion.
    STK_ASSIGN(const TypePtr plain, PlainType(array.dictionary()->type()));
    STK_ASSIGN(const ArrayPtr entries, Convert(array.dictionary(), plain));
    arrow::compute::ExecContext context(pool_);
    STK_ASSIGN(
        const ArrayPtr values,
        arrow::compute::Take(*entries, *array.indices(), arrow::compute::TakeOptions(), &context));
    return Convert(values, type);
  }

  [[nodiscard]] Result<ArrayPtr> AsList(const arrow::Array& array) const {
    if (array.type_id() == Type::LIST_VIEW) {
      return arrow::ListArray::FromListView(static_cast<const arrow::ListViewArray&>(array), pool_);
    }
    if (array.type_id() == Type::LARGE_LIST_VIEW) {
      return arrow::LargeListArray::FromListView(
          static_cast<const arrow::LargeListViewArray&>(array), pool_);
    }
    return Cast(array, arrow::list(array.type()->field(0)), pool_);
  }

  [[nodiscard]] Result<ArrayPtr> Nested(ArrayPtr array, const TypePtr& type) const {
    if (array->offset() != 0) {
      // So that values outside a slice are neither converted nor blamed.
      STK_ASSIGN(array, arrow::Concatenate({array}, pool_));
    }
    const auto data = array->data()->Copy();
    data->type = type;
    data->child_data.clear();
    if (type->id() == Type::STRUCT) {
      const auto& record = static_cast<const arrow::StructArray&>(*array);
      for (const auto& field : type->fields()) {
        STK_TRY(AddChild(record.GetFieldByName(field->name()), *field, data->length, data.get()));
      }
      return arrow::MakeArray(data);
    }
    const auto& list = static_cast<const arrow::ListArray&>(*array);
    const int64_t used = list.length() == 0 ? 0 : list.value_offset(list.length());
    if (type->id() == Type::LIST) {
      STK_TRY(AddChild(list.values()->Slice(0, used), *type->field(0), used, data.get()));
      return arrow::MakeArray(data);
    }
    // The key and value of a map go by position, since writers name them as they like.
    const auto& pairs = static_cast<const arrow::StructArray&>(*list.values());
    const auto entries = arrow::ArrayData::Make(type->field(0)->type(), used, {nullptr}, 0);
    for (int i = 0; i < 2; ++i) {
      STK_TRY(
          AddChild(pairs.field(i)->Slice(0, used), *entries->type->field(i), used, entries.get()));
    }
    data->child_data.push_back(entries);
    return arrow::MakeArray(data);
  }

  Status AddChild(const ArrayPtr& child, const arrow::Field& field, int64_t length,
                  arrow::ArrayData* parent) const {
    const auto converted = child == nullptr ? arrow::MakeArrayOfNull(field.type(), length, pool_)
                                            : Convert(child, field.type());
    if (!converted.ok()) return Annotate(converted.status(), "field " + Quote(field.name()));
    parent->child_data.push_back((*converted)->data());
    return Status::OK();
  }

  LeafConverter leaf_;
  arrow::MemoryPool* pool_;
};

}  // namespace

Result<TypePtr> PlainType(const TypePtr& type) { return PlainTypeAt(type, 1); }

Result<ArrayPtr> ConvertLeaves(const ArrayPtr& array, const TypePtr& type, LeafConverter convert,
                               arrow::MemoryPool* pool) {
  return Converter(convert, pool).Convert(array, type);
}

Result<ArrayPtr> Conform(const ArrayPtr& array, const TypePtr& type, arrow::MemoryPool* pool) {
  return ConvertLeaves(array, type, CastExactly, pool);
}

Result<ArrayPtr> TakeRows(const ArrayPtr& array, std::span<const uint32_t> rows,
                          arrow::MemoryPool* pool) {
  if (rows.empty()) return arrow::MakeEmptyArray(array->type(), pool);
  if (arrow::is_binary_view_like(array->type_id())) {
    // Arrow takes no views, but each is 16 bytes that stay valid beside the same data buffers.
    const auto views = array->data()->Copy();
    views->type = arrow::fixed_size_binary(sizeof(arrow::BinaryViewType::c_type));
    views->buffers.resize(2);
    STK_ASSIGN(const ArrayPtr taken, TakeRows(arrow::MakeArray(views), rows, pool));
    const auto data = taken->data()->Copy();
    data->type = array->type();
    const auto& buffers = array->data()->buffers;
    data->buffers.insert(data->buffers.end(), buffers.begin() + 2, buffers.end());
    return arrow::MakeArray(data);
  }
  const arrow::UInt32Array indices(std::ssize(rows), arrow::Buffer::Wrap(rows.data(), rows.size()));
  arrow::compute::ExecContext context(pool);
  return arrow::compute::Take(*array, indices, arrow::compute::TakeOptions(), &context);
}

Result<BatchPtr> TakeRows(const BatchPtr& batch, std::span<const uint32_t> rows,
                          arrow::MemoryPool* pool) {
  arrow::ArrayVector columns = batch->columns();
  for (ArrayPtr& column : columns) {
    STK_ASSIGN(column, TakeRows(column, rows, pool));
  }
  return arrow::RecordBatch::Make(batch->schema(), std::ssize(rows), std::move(columns));
}

}  // namespace scantoken
