emifuzz_library(mutators clang-cpp)
