#include <new>

#include "fuzzer/cli/program.h"

int main(int argc, char** argv) {
  // Without a handler, mimalloc's operator new aborts where the standard's throws.
  std::set_new_handler([] { throw std::bad_alloc(); });

  return emifuzz::fuzzer::cli::run_program(argc, argv, emifuzz::oracles::systems());
}
