#include "tests/support/check.h"

#include <stdexcept>
#include <string>

namespace scantoken::test {
namespace {

std::string Describe(const Status& status) {
  return std::string(CodeName(CodeOf(status))) + ": " + status.message();
}

}  // namespace

void Ok(const Status& status) {
  if (!status.ok()) throw std::runtime_error(Describe(status));
}

testing::AssertionResult Fails(const Status& status, Code code, std::string_view text) {
  if (CodeOf(status) == code && status.message().find(text) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "expected " << CodeName(code) << " with '" << text << "', but got " << Describe(status);
}

}  // namespace scantoken::test
