find_package(tomlplusplus REQUIRED)

emifuzz_library(mutators clang-cpp)
target_link_libraries(emifuzz_mutators PRIVATE tomlplusplus::tomlplusplus)
