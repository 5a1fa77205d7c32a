#include <nlohmann/json.hpp>

#include "tests/core/files_scan/tables.h"

namespace scantoken::test {
namespace {

Rows ReadIds(Query query) {
  Rows ids = Ok(query.Read());
  query.scan.erase(query.scan.begin());  // Other columns must not change which rows come.
  EXPECT_EQ(Ok(query.Read()).size(), ids.size());
  return Sorted(std::move(ids));
}

void CheckTrap(const std::string& folder, const Json& trap) {
  const Query whole{.path = folder + trap["name"].get<std::string>()};
  EXPECT_EQ(Ok(whole.Open())->format(), trap["format"].get<std::string>());
  for (const Json& wanted : trap["queries"]) {
    Query query = whole;
    query.filter = wanted.value("filter", "");
    SCOPED_TRACE(query.path + " where " + query.filter);
    Rows ids;
    for (const Json& id : wanted["ids"]) ids.push_back(id.dump());
    ids = Sorted(ids);
    for (const char* split_size : {"128MiB", "150", "1"}) {
      query.scan = {{"columns", "id"}, {"split_size", split_size}};
      EXPECT_EQ(ReadIds(query), ids) << "at the split size " << split_size;
    }
    Tokens narrowed;
    for (const Token& token : Ok(Query{whole.path, "", {{"columns", "id"}}}.Plan())) {
      const auto narrower = Ok(NarrowToken(query.context, token, Where(query.filter)));
      if (narrower) narrowed.push_back(Reparse(*narrower));
    }
    EXPECT_EQ(Sorted(Ok(ReadTokens(narrowed))), ids) << "when narrowed";
  }
}

TEST(Traps, EachFilterGivesExactlyItsRows) {
  if (!CorpusPath()) GTEST_SKIP() << "SCANTOKEN_CORPUS is not set";
  const std::string folder = *CorpusPath() + "/traps/";
  const Json traps = Ok(ParseJson(ReadBytes(folder + "cases.json"), "the cases"));
  ASSERT_FALSE(traps.empty());
  for (const Json& trap : traps) EXPECT_NO_THROW(CheckTrap(folder, trap)) << trap["name"];
}

}  // namespace
}  // namespace scantoken::test
