#include "core/client/registry.h"

#include "core/base/text.h"
#include "core/files/files_format.h"
#include "core/tablets/tablets_format.h"

namespace scantoken {

const std::vector<const Format*>& Formats() {
  // Never destroyed, so that other threads may still be scanning while the process exits.
  static const auto* const kFormats = new std::vector<const Format*>{
      MakeTabletsFormat().release(),
      MakeFilesFormat(OrcKind()).release(),
      MakeFilesFormat(ParquetKind()).release(),
  };
  return *kFormats;
}

std::vector<std::string> FormatNames() {
  std::vector<std::string> names;
  for (const Format* format : Formats()) names.emplace_back(format->name());
  return names;
}

const Format* FindFormat(std::string_view name) {
  for (const Format* format : Formats()) {
    if (format->name() == name) return format;
  }
  return nullptr;
}

Result<const Format*> FormatOf(const Part& part) {
  if (const Format* format = FindFormat(part.format)) return format;
  return Error(Code::kNeedsUpgrade, "the token is for the format ", Quote(part.format),
               ", which this version of scantoken lacks; upgrade this process");
}

}  // namespace scantoken
