#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <new>

#include "cli/command_line.h"
#include "cli/failure.h"
#include "cli/signals.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

int Report(stk_status status, std::string_view message, int exit_status = 1) {
  std::vector<std::string> lines = SplitAt(message, '\n');
  for (std::string& line : lines) line = Printable(line);
  std::fprintf(stderr, "scantoken: %s: %s\n", stk_status_name(status), Joined(lines, "\n").c_str());
  return exit_status;
}

/// Otherwise a file that we open could become standard output or error, and be written over.
void OccupyClosedStandardStreams() {
  for (int number = STDIN_FILENO; number <= STDERR_FILENO; ++number) {
    // Opened the wrong way round, so that using it still fails.
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int Main(int count, const char* const* words) {
  try {
    OccupyClosedStandardStreams();
    CatchSignals();
    if (auto invocation = ParseCommandLine(count, words)) invocation->Run();
    return 0;
  } catch (const ClosedPipe&) {
    return 0;
  } catch (const UsageError& error) {
    return Report(error.status(), error.what(), 2);
  } catch (const Failure& failure) {
    return Report(failure.status(), failure.what());
  } catch (const std::bad_alloc&) {
    return Report(STK_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return Report(STK_INTERNAL, error.what());
  }
}

}  // namespace
}  // namespace scantoken::cli

int main(int argc, char** argv) { return scantoken::cli::Main(argc, argv); }
