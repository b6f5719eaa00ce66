emifuzz_library(corpus nlohmann_json::nlohmann_json)

# The seeds are compiled in, so that the program works without the checkout.
file(GLOB seeds CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*/*)
set(entries "")
foreach(seed IN LISTS seeds)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS seeds/${seed})
  file(READ seeds/${seed} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "      {\"${seed}\", \"${bytes}\"sv},\n")
endforeach()
configure_file(seeds.cpp.in seeds.cpp @ONLY)
target_sources(emifuzz_corpus PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/seeds.cpp)
