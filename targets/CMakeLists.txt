emifuzz_library(targets ${CMAKE_DL_LIBS})
