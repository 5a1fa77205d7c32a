#pragma once

#include "core/base/type_name.h"

namespace scantoken::files {

/// The narrowest type that holds every value of two flat types exactly, or null if none does.
TypePtr Widen(const TypePtr& a, const TypePtr& b);

/// Whether a file's column can be read as `wanted` without loss. Struct fields are matched by
/// name, and either side may lack some.
bool WidensTo(const TypePtr& stored, const TypePtr& wanted);

}  // namespace scantoken::files
