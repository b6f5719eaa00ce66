#include <mimalloc.h>

#include <cerrno>
#include <new>

#include "fuzzer/cli/program.h"

int main(int argc, char** argv) {
#ifdef EMIFUZZ_MIMALLOC
  // Debian's mimalloc aborts where the standard's operator new throws, and calls no new-handler.
  mi_register_error(
      [](int error, void* /*unused*/) {
        if (error == ENOMEM) throw std::bad_alloc();
      },
      nullptr);
#endif
  return emifuzz::fuzzer::cli::run_program(argc, argv, emifuzz::oracles::systems());
}
