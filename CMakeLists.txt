cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_C_COMPILER clang-19)
  set(CMAKE_CXX_COMPILER clang++-19)
endif()
project(emifuzz VERSION 0.1.0 LANGUAGES C CXX)

option(EMIFUZZ_TESTS "Build the tests" ON)
option(EMIFUZZ_WERROR "Treat warnings as errors" ON)
option(EMIFUZZ_UNITY "Compile the sources of each folder as one unit" ON)
option(EMIFUZZ_SANITIZE "Build with ASan and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(EMIFUZZ_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
elseif(NOT CMAKE_BUILD_TYPE)
  # Optimised, with assertions: a broken invariant must never pass for a finding.
  add_compile_options(-O2)
endif()
add_compile_options(-Wall -Wextra -Wshadow -Wimplicit-fallthrough -Wno-missing-field-initializers
                    $<$<BOOL:${EMIFUZZ_WERROR}>:-Werror>)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
                                  CCACHE_NOHASHDIR=1 ${CCACHE})
endif()
find_program(LLD ld.lld-19)
if(LLD AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options(--ld-path=${LLD})
endif()

# "19" alone matches nothing, and a bare search for Clang picks Debian's default release.
find_package(LLVM 19.1 REQUIRED CONFIG)
find_package(Clang REQUIRED CONFIG PATHS ${LLVM_LIBRARY_DIR}/cmake/clang NO_DEFAULT_PATH)
find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# Adds sources to a target. Those of one folder are compiled as one unit, so that they share the work on headers and
# templates; their file-local names must therefore differ. CMake's own UNITY_BUILD writes absolute paths into the
# units, which keeps two checkouts from sharing a ccache.
function(emifuzz_add_sources target)
  if(NOT EMIFUZZ_UNITY)
    target_sources(${target} PRIVATE ${ARGN})
    return()
  endif()
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    cmake_path(GET source PARENT_PATH folder)
    list(APPEND folders ${folder})
    string(APPEND includes_${folder} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/units/${folder}.cpp CONTENT "${includes_${folder}}")
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/units/${folder}.cpp)
  endforeach()
endfunction()

# One library for each code folder, made of every source file below it.
function(emifuzz_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(emifuzz_${folder} STATIC)
  emifuzz_add_sources(emifuzz_${folder} ${sources})
  target_include_directories(emifuzz_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_include_directories(emifuzz_${folder} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(emifuzz_${folder} PUBLIC fmt::fmt Boost::headers LLVM ${ARGN})
endfunction()

add_subdirectory(mutators)
add_subdirectory(targets)
add_subdirectory(oracles)
add_subdirectory(corpus)
add_subdirectory(fuzzer)
include(scripts/package.cmake)

if(EMIFUZZ_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
