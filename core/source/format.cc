#include "core/source/format.h"

namespace scantoken {

Result<std::shared_ptr<TableEditor>> Table::Editor() {
  return Error(Code::kUnsupported, "a ", format(),
               " table is read-only and keeps no history; create a tablets table for that");
}

Result<std::shared_ptr<Table>> Format::Create(const Context& /*context*/, const Uri& /*uri*/,
                                              std::string_view /*spec*/) const {
  return Error(Code::kUnsupported, "the ", name(), " format is read-only");
}

}  // namespace scantoken
