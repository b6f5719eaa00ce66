#include "fuzzer/cli/program.h"
#include "tests/planted/toy/toy_system.h"

int main(int argc, char** argv) {
  return emifuzz::fuzzer::cli::run_program(argc, argv, {emifuzz::tests::toy_system()});
}
