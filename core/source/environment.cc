#include "core/source/environment.h"

#include <arrow/memory_pool.h>
#include <sched.h>
#include <unistd.h>

#include <array>

#include "core/io/storage.h"
#include "core/source/capped_pool.h"
#include "core/source/footer_cache.h"

namespace scantoken {
namespace {

constexpr int kMostThreads = 1024;

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string HostName() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

}  // namespace

Result<std::shared_ptr<const Environment>> Environment::Make(const Options& options) {
  OptionReader reader(options, "client");
  auto environment = std::make_shared<Environment>();
  environment->host = reader.Text("host").value_or(HostName());
  environment->location = reader.Text("location").value_or("");
  environment->threads =
      static_cast<int>(reader.Integer("threads", 1, kMostThreads).value_or(UsableCores()));
  if (const auto cap = reader.ByteSize("memory_limit")) {
    environment->pool = MakeCappedPool(*cap);
  } else {
    environment->pool = {arrow::default_memory_pool(), [](arrow::MemoryPool*) {}};
  }
  environment->footers = std::make_shared<FooterCache>();
  STK_ASSIGN(environment->fs, MakeStorage(reader));
  STK_TRY(reader.Finish());
  return environment;
}

}  // namespace scantoken
