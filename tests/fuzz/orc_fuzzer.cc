// An ORC file, and two bytes that say how it is read. The decoder is Arrow's, so this tries what we
// check before calling it, and what we make of its answers.

#include <arrow/type.h>

#include "tests/core/files_scan/tables.h"
#include "tests/fuzz/data_files.h"
#include "tests/fuzz/target.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_data.h"

namespace scantoken::test {

Target MakeTarget() {
  Random random(1);
  const TempDir folder;
  std::vector<std::string> seeds;
  // No wider decimal: a damaged scale there keeps the ORC library busy for minutes.
  for (const char* columns :
       {"a:bool,b:int8", "a:int32,b:int64", "a:float32,b:float64", "a:string,b:binary",
        "a:decimal(9,2),b:decimal(18,5)", "a:list<int16>", "a:map<string,int32>",
        "a:struct<x:int32,y:list<string>>", "a:map<decimal(9,2),date>"}) {
    for (const int64_t stripe_rows : {6, 20}) {
      const BatchPtr rows = RandomBatch(random, MakeSchema(columns), 12);
      WriteFile(folder / "seed.orc", rows, {.row_group_rows = stripe_rows});
      seeds.push_back(ReadBytes(folder / "seed.orc") + ChoiceBytes(random.Below(1 << 16), 2));
    }
  }
  WriteFile(folder / "seed.orc", MakeBatch("a:timestamp(ns),b:timestamp_ntz(ns)", "[[1, -5]]"));
  seeds.push_back(ReadBytes(folder / "seed.orc") + ChoiceBytes(0, 2));
  return {.seeds = seeds, .run = [](std::string_view input) {
            const uint32_t choice = TakeChoice(&input, 2);
            return CheckDataFile(OrcKind(), std::string(input), choice, /*has_hints=*/true);
          }};
}

}  // namespace scantoken::test
