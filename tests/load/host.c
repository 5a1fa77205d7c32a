/* host LIBRARY TABLE finish|abandon: loads the scan library, sums the table, and reports as JSON
 * what that did to the process. */
#include <dirent.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "scan.h"

static int count_threads(void) {
  int count = 0;
  DIR* tasks = opendir("/proc/self/task");
  for (const struct dirent* task; (task = readdir(tasks)) != NULL;) count += task->d_name[0] != '.';
  closedir(tasks);
  return count;
}

typedef void (*signal_handler)(int);

static signal_handler handler_of(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 ? action.sa_handler : SIG_ERR;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  signal_handler handlers[NSIG];
  for (int number = 1; number < NSIG; number++) handlers[number] = handler_of(number);

  void* library = dlopen(argv[1], RTLD_NOW);
  if (library == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  const int threads = count_threads();
  sum_function* sum = (sum_function*)dlsym(library, "sum_first_column");
  const int64_t total = sum(argv[2], strcmp(argv[3], "finish") == 0);

  int changed = 0;
  for (int number = 1; number < NSIG; number++) changed += handlers[number] != handler_of(number);
  dlclose(library);
  const int kept = dlopen("libscantoken.so.1", RTLD_NOW | RTLD_NOLOAD) != NULL;

  printf("{\"sum\": %" PRId64 ", \"threads_after_load\": %d, ", total, threads);
  printf("\"signals_changed\": %d, \"loaded_after_dlclose\": %d}\n", changed, kept);
  return 0;
}
