find_package(PostgreSQL REQUIRED)
find_library(MARIADB_LIBRARY mariadb REQUIRED)
emifuzz_library(targets PostgreSQL::PostgreSQL ${MARIADB_LIBRARY} ${CMAKE_DL_LIBS})
