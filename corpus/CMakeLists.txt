emifuzz_library(corpus nlohmann_json::nlohmann_json)

# Sets `variable` to C++ initialisers for the files that match `pattern` below the folder of the same name.
function(embed variable pattern)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${variable} ${variable}/${pattern})
  list(FILTER files EXCLUDE REGEX "/report\\.md$")
  set(entries "")
  foreach(file IN LISTS files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${variable}/${file})
    file(READ ${variable}/${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "      {\"${file}\", \"${bytes}\"sv},\n")
  endforeach()
  set(${variable} "${entries}" PARENT_SCOPE)
endfunction()

# These are compiled in, so that the program works without the checkout.
embed(seeds */*)
embed(models *.toml)
embed(regressions findings/*/*)
configure_file(built_in.cpp.in built_in.cpp @ONLY)
target_sources(emifuzz_corpus PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
