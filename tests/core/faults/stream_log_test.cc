// The log of a stream of files, at every fault point.

#include <arrow/record_batch.h>

#include "core/columnar/parquet_writer.h"
#include "core/io/durable.h"
#include "tests/core/faults/fault_points.h"
#include "tests/support/feed.h"

namespace scantoken::test {
namespace {

/// Makes the file `name` arrive for good, with the one row `id` and a column of its own.
void Arrive(const World& world, const std::string& name, int64_t id) {
  const Uri folder = Ok(Uri::Parse(kTablePath));
  const BatchPtr rows =
      MakeBatch("id:int64," + name + ":bool", "[[" + std::to_string(id) + ",true]]");
  const auto file = Ok(world.disk().Create(folder.Child(name)));
  const auto writer =
      Ok(ParquetWriter::Open(file.get(), rows->schema(), {}, world.context().pool()));
  Ok(writer->Append(*rows));
  Ok(writer->Finish());
  Ok(file->Sync());
  Ok(world.disk().SyncDirectory(folder));
}

Result<std::shared_ptr<Stream>> Start(const World& world) {
  return OpenStream(kTablePath, {{"state_dir", "/disk/states/one"}, {"columns", "id"}}, "",
                    world.context());
}

/// Starts the stream, and notes an offset past all files under `name`.
Status NoteOffset(World& world, const std::string& name) {
  STK_ASSIGN(const auto stream, Start(world));
  STK_ASSIGN(const std::string start, stream->InitialOffset(world.context()));
  STK_ASSIGN(std::string end, stream->NextOffset(world.context(), start, {}));
  world.notes[name] = std::move(end);
  return Status::OK();
}

/// A file that sorts first arrives, so a log that lost a record would not make the same one again.
void ExpectEachFileOnce(World& world, const Rows& first_rows) {
  Arrive(world, "a", 9);
  Ok(NoteOffset(world, "last"));
  const auto stream = Ok(Start(world));
  const auto rows_between = [&](const std::string& start, const std::string& end) {
    const auto scan = Ok(stream->Plan(world.context(), start, end));
    return Sorted(Ok(ReadTokens(Ok(TokensOf(*scan)), world.context())));
  };
  const std::string start = Ok(stream->InitialOffset(world.context()));
  Rows all = first_rows;
  all.emplace_back("9");
  EXPECT_EQ(rows_between(start, world.notes["last"]), all);
  if (!world.notes.contains("given")) return;
  EXPECT_EQ(rows_between(start, world.notes["given"]), first_rows);
  EXPECT_EQ(rows_between(world.notes["given"], world.notes["last"]), Rows{"9"});
}

void TryEveryFault(const World& start, const Rows& rows) {
  const auto work = [](World& world) { return NoteOffset(world, "given"); };
  const auto check = [&](World& world) { ExpectEachFileOnce(world, rows); };
  AtEveryFaultPoint(start, work, [&](World& world, const Ending&) {
    AfterEachPowerCut(world, check);
    Ok(work(world));
    AfterEachPowerCut(world, check);
  });
}

World WithOneFile() {
  World world;
  Ok(MakeDirectories(world.disk(), Ok(Uri::Parse(kTablePath))));
  Arrive(world, "m", 0);
  return world;
}

TEST(StreamLogFaults, AtTheStart) { TryEveryFault(WithOneFile(), {"0"}); }

TEST(StreamLogFaults, InALaterStep) {
  World world = WithOneFile();
  Ok(NoteOffset(world, "earlier"));
  Arrive(world, "n", 1);
  TryEveryFault(world, {"0", "1"});
}

}  // namespace
}  // namespace scantoken::test
