#include "core/token/flat.h"

#include <flatbuffers/minireflect.h>

namespace scantoken {
namespace {

using flatbuffers::Table;
using flatbuffers::TypeTable;

const TypeTable* TypeOfMember(const TypeTable& type, size_t member) {
  const int reference = member < type.num_elems ? type.type_codes[member].sequence_ref : -1;
  return reference < 0 ? nullptr : type.type_refs[reference]();
}

flatbuffers::voffset_t SlotOf(size_t field) {
  return flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(field));
}

}  // namespace

// FlatBuffers' own walk would make a call for each byte of a vector.
size_t UnfoldedBytes(const Table& table, const TypeTable& type) {
  size_t bytes = 0;
  for (size_t field = 0; field < type.num_elems; ++field) {
    const flatbuffers::TypeCode code = type.type_codes[field];
    const auto element = static_cast<flatbuffers::ElementaryType>(code.base_type);
    if (!code.is_repeating && element < flatbuffers::ET_STRING) continue;
    if (!table.CheckField(SlotOf(field))) continue;
    const TypeTable* inner = TypeOfMember(type, field);
    const bool is_text = element == flatbuffers::ET_STRING;
    if (inner != nullptr && inner->st == flatbuffers::ST_UNION) {
      // A member from a later release has no type here, and was not verified.
      inner = TypeOfMember(*inner, table.GetField<uint8_t>(SlotOf(field - 1), 0));
    }
    const bool is_table = inner != nullptr && inner->st == flatbuffers::ST_TABLE;
    const auto bytes_at = [&](const Table* target) -> size_t {
      if (is_table) return UnfoldedBytes(*target, *inner);
      return reinterpret_cast<const flatbuffers::String*>(target)->size();
    };
    if (code.is_repeating) {
      using Offsets = flatbuffers::Vector<flatbuffers::Offset<Table>>;
      const auto& vector = *table.GetPointer<const Offsets*>(SlotOf(field));
      bytes += vector.size() * flatbuffers::InlineSize(element, inner);
      if (!is_text && !is_table) continue;
      for (const Table* target : vector) bytes += bytes_at(target);
    } else if (is_text || is_table) {
      bytes += bytes_at(table.GetPointer<const Table*>(SlotOf(field)));
    }
  }
  return bytes;
}

}  // namespace scantoken
