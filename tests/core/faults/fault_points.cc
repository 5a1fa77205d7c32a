#include "tests/core/faults/fault_points.h"

#include <array>
#include <iostream>

namespace scantoken::test {
namespace {

struct Kind {
  const char* name;
  Fault fault;
  /// Absent for any change.
  std::optional<Op> op;
};

constexpr std::array<Kind, 8> kKinds{{{"failed change", Fault::kFail},
                                      {"change cut short", Fault::kCutShort},
                                      {"kill", Fault::kCrash},
                                      {"full disk", Fault::kFull},
                                      {"failed read", Fault::kFail, Op::kStat},
                                      {"failed read", Fault::kFail, Op::kList},
                                      {"failed read", Fault::kFail, Op::kOpen},
                                      {"failed lock", Fault::kFail, Op::kLock}}};

/// In a checked build each point takes many times as long, so only a sample is tried.
#ifdef _GLIBCXX_ASSERTIONS
constexpr int64_t kStride = 19;
#else
constexpr int64_t kStride = 1;
#endif

/// Prints the counts of the whole program at its end.
class Totals final : public testing::Environment {
 public:
  void TearDown() override {
    for (const auto& [kind, count] : counts)
      std::cout << "Tried: " << kind << ": " << count << "\n";
  }

  std::map<std::string, int64_t> counts;
};

auto& totals = static_cast<Totals*>(testing::AddGlobalTestEnvironment(new Totals))->counts;

/// So that a test's report says at which fault point something threw.
void Traced(const testing::Message& where, const std::function<void()>& body) {
  SCOPED_TRACE(where);
  try {
    body();
  } catch (const std::exception& failure) {
    ADD_FAILURE() << failure.what();
  }
}

void ExpectCauseIsNamed(const Status& status, Fault fault) {
  if (status.ok() || fault == Fault::kCrash) return;
  const Code code = CodeOf(status) == Code::kOutcomeUnknown ? Code::kOutcomeUnknown : Code::kIo;
  EXPECT_TRUE(Fails(status, code, fault == Fault::kFull ? "No space left" : "injected fault"));
}

}  // namespace

void AtEveryFaultPoint(const World& start, const std::function<Status(World&)>& work,
                       const std::function<void(World&, const Ending&)>& check) {
  Traced(testing::Message("no fault"), [&] {
    World world = start.Copy();
    Ok(work(world));
    check(world, {});
  });
  int64_t points = 0;
  for (const Kind& kind : kKinds) {
    for (int64_t nth = 1 + (points * 7 % kStride); !testing::Test::HasFailure(); nth += kStride) {
      World world = start.Copy();
      world.faults().FailNth(nth, kind.fault, kind.op);
      const Ending ending{work(world), kind.fault == Fault::kCrash};
      if (!world.faults().fired()) break;
      world.faults().Reset();
      ++points;
      ++totals[kind.name];
      Traced(testing::Message() << kind.name << " " << nth << " gave " << ending.status, [&] {
        ExpectCauseIsNamed(ending.status, kind.fault);
        check(world, ending);
      });
    }
  }
  EXPECT_GT(points, 0);
  testing::Test::RecordProperty("fault_points", std::to_string(points));
}

void AfterEachPowerCut(const World& world, const std::function<void(World&)>& check) {
  int number = 0;
  for (MemoryDisk& disk : world.disk().AfterEachPowerCut()) {
    World after = world.With(std::move(disk));
    ++totals["power cut"];
    Traced(testing::Message() << "power cut " << ++number, [&] { check(after); });
  }
}

}  // namespace scantoken::test
