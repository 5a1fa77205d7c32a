#pragma once

#include <string>
#include <string_view>

#include "cli/output/text_buffer.h"

namespace scantoken::cli {

/// One CSV field. It is quoted if a reader could take it for anything else: a null, padding or
/// more than one field.
void AppendCsvField(std::string_view text, TextBuffer& out);

/// Whether a spreadsheet would evaluate a cell that holds this text.
bool LooksLikeFormula(std::string_view text);

/// A JSON string that is safe on a terminal too. False if the text is not UTF-8, in which case
/// the bad bytes are written as `\xNN`.
bool AppendJsonString(std::string_view text, TextBuffer& out);

/// The same for a name or message, in which any bad bytes are spelled out.
std::string JsonString(std::string_view text);

}  // namespace scantoken::cli
