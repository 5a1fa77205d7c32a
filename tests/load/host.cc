// host LIBRARY TABLE...: prints each table's sum, from a program whose C++ runtime is loaded first.
#include <dlfcn.h>

#include <iostream>

#include "scan.h"

int main(int argc, char** argv) {
  void* library = dlopen(argv[1], RTLD_NOW);
  if (library == nullptr) {
    std::cerr << dlerror() << '\n';
    return 1;
  }
  auto* sum = reinterpret_cast<sum_function*>(dlsym(library, "sum_first_column"));
  for (int i = 2; i < argc; ++i) std::cout << sum(argv[i], 1) << '\n';
}
