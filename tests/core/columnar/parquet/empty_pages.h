#pragma once

#include <string>

#include "tests/support/random_data.h"

namespace scantoken::test {

/// The rows of an uncompressed Parquet file, with data pages of no values between its pages.
std::string WithEmptyPages(Random& random, const std::string& bytes);

}  // namespace scantoken::test
