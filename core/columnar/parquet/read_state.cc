#include "core/columnar/parquet/read_state.h"

#include <array>
#include <numeric>

namespace scantoken::pq {

Selection AllRows(size_t count) {
  static constexpr auto kAll = [] {
    std::array<uint32_t, sizeof(StepArray) / sizeof(uint32_t)> all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();
  return {kAll.data(), count};
}

}  // namespace scantoken::pq
