find_package(PostgreSQL REQUIRED)
emifuzz_library(targets PostgreSQL::PostgreSQL ${CMAKE_DL_LIBS})
