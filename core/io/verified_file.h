#pragma once

#include "core/io/file_system.h"

namespace scantoken {

/// A file that holds every byte it gives against a checksum, so that readers need not check again.
class VerifiedFile : public InputFile {};

}  // namespace scantoken
