#include "core/source/output.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "core/source/capped_pool.h"
#include "core/source/projection.h"
#include "tests/support/check.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

BatchPtr Output(const BatchPtr& batch, const ReadSettings& settings) {
  BatchPtr output =
      Ok(ToOutput(batch, OutputSchema(*batch->schema(), settings), arrow::default_memory_pool()));
  Ok(output->ValidateFull());
  return output;
}

void ExpectZeroOffsets(const arrow::ArrayData& data) {
  EXPECT_EQ(data.offset, 0);
  if (arrow::is_binary_like(data.type->id()) || arrow::is_var_length_list(data.type->id())) {
    EXPECT_EQ(data.GetValues<int32_t>(1)[0], 0);
  }
  for (const auto& child : data.child_data) ExpectZeroOffsets(*child);
}

TEST(Output, SlicesStartAtZeroAtEveryDepthInEveryLayout) {
  const BatchPtr batch =
      MakeBatch("b:bool,s:string,n:struct<l:list<string>,m:map<string,int8>>", R"([
      [true, "first", [["a", "b"], [["k", 1]]]],
      [null, "longer than twelve bytes", [["c"], [["j", 2]]]],
      [false, null, null]])");
  for (const auto layout : {StringLayout::kPlain, StringLayout::kView, StringLayout::kDictionary}) {
    ReadSettings settings;
    settings.strings = layout;
    for (const BatchPtr& input : {batch, Output(batch, settings)}) {
      const BatchPtr output = Output(input->Slice(1), settings);
      EXPECT_EQ(RowTexts({output}), RowTexts({batch->Slice(1)}));
      for (const auto& column : output->column_data()) ExpectZeroOffsets(*column);
    }
  }
}

TEST(Output, PortableTypesKeepValuesAndRoundTimeDown) {
  ReadSettings settings;
  settings.portable_types = true;
  const BatchPtr stored =
      MakeBatch("a:uint8,b:uint64,c:list<timestamp(ns)>,d:timestamp_ntz(s),e:binary(2),f:float16",
                R"([[255, 18446744073709551615, [-1, 1999, null], 2, "ab", 1.5]])");
  const BatchPtr expected =
      MakeBatch("a:int16,b:decimal(20,0),c:list<timestamp>,d:timestamp_ntz,e:binary,f:float",
                R"([[255, "18446744073709551615", [-1, 1, null], 2000000, "ab", 1.5]])");
  EXPECT_TRUE(Output(stored, settings)->Equals(*expected)) << Output(stored, settings)->ToString();
}

TEST(Output, BatchBytesHoldUnlessOneRowIsLarger) {
  const std::string big(100, 'x');
  const BatchPtr batch = MakeBatch("s:string", R"([["a"], ["b"], [")" + big + R"("], ["c"]])");
  EXPECT_EQ(RowsThatFit(*batch, 0, 4, 50), 2);
  EXPECT_EQ(RowsThatFit(*batch, 2, 2, 50), 1);
  EXPECT_EQ(RowsThatFit(*batch, 0, 4, 119), 4);
  EXPECT_EQ(RowsThatFit(*batch, 0, 4, 118), 3);
}

TEST(Project, KeepsOnlyTheNamedFieldsOfAStruct) {
  const SchemaPtr schema = MakeSchema("id:int8,s:struct<a:int8,b:struct<x:int8,y:date>>");
  EXPECT_TRUE(Ok(Project(*schema, {"s.b.y", "ID", "s.a"}))
                  ->Equals(MakeSchema("s:struct<b:struct<y:date>,a:int8>,id:int8")));
  EXPECT_TRUE(Ok(Project(*schema, {"s.a", "s"}))->field(0)->Equals(schema->field(1)));
  EXPECT_TRUE(Fails(Project(*schema, {"id", "Id"}), Code::kInvalidArgument, "twice"));
}

TEST(CappedPool, RefusesPastTheCapAndOutlivesItsOwner) {
  auto pool = MakeCappedPool(1024);
  auto first = Ok(arrow::AllocateBuffer(768, pool.get()));
  EXPECT_TRUE(Fails(arrow::AllocateBuffer(512, pool.get()), Code::kOutOfMemory, "memory_limit"));
  first.reset();
  const auto second = Ok(arrow::AllocateBuffer(1024, pool.get()));
  pool.reset();
  EXPECT_EQ(second->size(), 1024);
}

}  // namespace
}  // namespace scantoken::test
