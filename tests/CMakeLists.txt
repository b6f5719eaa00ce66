find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(planted|fuzz)/")
add_executable(emifuzz_tests ${sources})
# The tests spend their time in the libraries; optimising them would only slow the build.
target_compile_options(emifuzz_tests PRIVATE -O0)
target_compile_definitions(emifuzz_tests PRIVATE EMIFUZZ_BUILD_DIR="$<PATH:RELATIVE_PATH,${PROJECT_BINARY_DIR},${PROJECT_SOURCE_DIR}>")
target_link_libraries(emifuzz_tests PRIVATE emifuzz_fuzzer GTest::gmock GTest::gtest_main rapidcheck)
gtest_discover_tests(emifuzz_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)

# The whole program on a toy system, whose bugs the tests can choose.
add_library(emifuzz_toy_system STATIC planted/toy/toy_system.cpp)
target_compile_options(emifuzz_toy_system PRIVATE -O0)
target_link_libraries(emifuzz_toy_system PUBLIC emifuzz_fuzzer)
add_executable(emifuzz_toy planted/toy/main.cpp)
target_link_libraries(emifuzz_toy PRIVATE emifuzz_toy_system)
target_link_libraries(emifuzz_tests PRIVATE emifuzz_toy_system)
add_library(faulty_disk MODULE planted/disk/faulty_disk.cpp)
add_dependencies(emifuzz_tests emifuzz emifuzz_toy faulty_disk manual)

# The system's SQLite with planted bugs. Only this library links SQLite; no program may.
find_package(SQLite3 REQUIRED)
add_library(faulty_sqlite MODULE planted/sqlite/faulty_sqlite.cpp)
target_link_libraries(faulty_sqlite PRIVATE SQLite::SQLite3 ${CMAKE_DL_LIBS})
add_dependencies(emifuzz_tests faulty_sqlite)

# scripts/fuzz-parser builds this with sanitizers; here it is only kept compiling.
add_library(sql_parser_fuzzer OBJECT fuzz/sql_parser.cpp)
target_link_libraries(sql_parser_fuzzer PRIVATE emifuzz_mutators)
