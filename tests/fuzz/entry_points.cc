// What libFuzzer calls. The last argument, if it is a folder, is the corpus and gets the seeds.

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <set>
#include <span>

#include "core/base/text.h"
#include "tests/fuzz/fixed_world.h"
#include "tests/fuzz/target.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_data.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most_size);

namespace scantoken::test {
namespace {

const Target& TheTarget() {
  static const Target target = MakeTarget();
  return target;
}

/// Runs of letters, digits and what joins them in a number, and each other character by itself.
std::vector<std::string_view> WordsOf(std::string_view text) {
  const auto joins = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 || c == '_' || c == '-' || c == '.';
  };
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const auto run = std::find_if_not(text.begin(), text.end(), joins) - text.begin();
    words.push_back(text.substr(0, std::max<size_t>(run, 1)));
    text.remove_prefix(words.back().size());
  }
  return words;
}

std::vector<std::string_view> SeedWords() {
  std::set<std::string_view> words;
  for (const std::string& seed : TheTarget().seeds) {
    for (const std::string_view word : WordsOf(seed)) words.insert(word);
  }
  return {words.begin(), words.end()};
}

/// At or next to a power of two, where sums and products overflow.
uint64_t ExtremeBits(Random& random) {
  constexpr int kPowers[] = {0, 0, 7, 8, 15, 16, 24, 31, 31, 32, 32, 60, 62, 63, 63, 63};
  const uint64_t bits = (uint64_t{1} << random.Pick(kPowers)) + random.Below(3) - 1;
  return random.OneIn(4) ? -bits : bits;
}

size_t ReplaceWord(Random& random, std::span<uint8_t> data, size_t most_size) {
  static const std::vector<std::string_view> known = SeedWords();
  std::string text(data.begin(), data.end());
  const std::vector<std::string_view> words = WordsOf(text);
  std::string_view old = random.Pick(words);
  for (int tries = 0; tries < 3 && std::ispunct(static_cast<uint8_t>(old[0])) != 0; ++tries) {
    old = random.Pick(words);
  }
  const bool is_number = ParseInteger(old).has_value();
  std::string word(known[random.Below(std::ssize(known))]);
  if (is_number && random.OneIn(2)) word = std::to_string(random.Below(12));
  if (is_number && random.OneIn(2)) {
    word = std::to_string(static_cast<int64_t>(ExtremeBits(random)));
  }
  text.replace(old.data() - text.data(), old.size(), word);
  return text.copy(reinterpret_cast<char*>(data.data()), most_size);
}

void MutateInPlace(Random& random, std::span<uint8_t> data) {
  const size_t width = size_t{1} << random.Below(4);
  const size_t at = random.Below(std::ssize(data));
  const std::span<uint8_t> rest = data.subspan(random.OneIn(4) ? at : at / width * width);
  uint64_t bits = 0;
  std::memcpy(&bits, rest.data(), std::min(width, rest.size()));
  bits = random.OneIn(2) ? ExtremeBits(random) : bits + random.Below(17) - 8;
  std::memcpy(rest.data(), &bits, std::min(width, rest.size()));
}

/// Puts a long varint where one byte was, as Thrift, protobuf and Parquet's encodings write them.
size_t WidenVarint(Random& random, std::span<uint8_t> data, size_t most_size) {
  std::string varint;
  uint64_t bits = ExtremeBits(random) << random.Below(2);
  for (; bits >= 0x80; bits >>= 7) varint += static_cast<char>(bits | 0x80);
  std::string bytes(data.begin(), data.end());
  bytes.replace(random.Below(std::ssize(data)), 1, varint + static_cast<char>(bits));
  return bytes.copy(reinterpret_cast<char*>(data.data()), most_size);
}

bool IsText() { return TheTarget().layout == Target::Layout::kText; }

size_t Mutate(Random& random, std::span<uint8_t> data, size_t most_size) {
  if (IsText()) return ReplaceWord(random, data, most_size);
  if (random.OneIn(10)) return WidenVarint(random, data, most_size);
  MutateInPlace(random, data);
  return data.size();
}

/// Also with libFuzzer's own mutations, which draw on the values that the code compared.
size_t MutateFreely(Random& random, std::span<uint8_t> data, size_t most_size) {
  if (data.empty() || random.OneIn(IsText() ? 2 : 6)) {
    return LLVMFuzzerMutate(data.data(), data.size(), most_size);
  }
  if (IsText() || !random.OneIn(3)) return Mutate(random, data, most_size);
  const size_t at = random.Below(std::ssize(data));
  const size_t size = std::min(size_t{4} << random.Below(4), data.size() - at);
  LLVMFuzzerMutate(&data[at], size, size);
  return data.size();
}

/// The next of one fixed series of mutated seeds. A run that coverage guides does not repeat, even
/// from one seed, since coverage varies with addresses.
size_t NextOfSeries(uint8_t* data, size_t most_size) {
  static Random random(1);
  const std::string seed = random.Pick(TheTarget().seeds);
  size_t size = seed.copy(reinterpret_cast<char*>(data), most_size);
  for (int64_t count = 1 + random.Below(2); count > 0; --count) {
    size = Mutate(random, {data, size}, most_size);
  }
  return size;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const FrozenClock clock;
  const std::vector<std::string>& seeds = TheTarget().seeds;
  const std::string corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  for (size_t i = 0; i < seeds.size(); ++i) {
    WriteBytes(corpus + "/seed-" + std::to_string(i), seeds[i]);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::set<std::string_view> seeds(TheTarget().seeds.begin(), TheTarget().seeds.end());
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const FrozenClock clock;
  // A seed that is turned away would leave all that lies behind it untried, and nobody would know.
  Require(TheTarget().run(input) || !seeds.contains(input), "a seed is accepted");
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most_size,
                                          unsigned int seed) {
  static const bool repeats = std::getenv("SCANTOKEN_FUZZ_REPEATABLY") != nullptr;
  if (repeats) return NextOfSeries(data, most_size);
  Random random(seed);
  return MutateFreely(random, {data, size}, most_size);
}

}  // namespace scantoken::test
