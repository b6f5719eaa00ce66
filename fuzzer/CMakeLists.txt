find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(LIBFUZZER clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR} REQUIRED NO_DEFAULT_PATH
             PATHS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/linux)

emifuzz_library(fuzzer emifuzz_oracles emifuzz_corpus CLI11::CLI11 ${LIBFUZZER} Threads::Threads)
target_link_libraries(emifuzz_fuzzer PRIVATE tomlplusplus::tomlplusplus)
target_compile_definitions(emifuzz_fuzzer PRIVATE EMIFUZZ_VERSION="${PROJECT_VERSION}")

add_executable(emifuzz main.cpp)
target_link_libraries(emifuzz PRIVATE emifuzz_fuzzer)
set_target_properties(emifuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
