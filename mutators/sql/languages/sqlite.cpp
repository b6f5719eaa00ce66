#include "mutators/sql/languages/language.h"

namespace emifuzz::mutators::sql {

const Language& sqlite_language() {
  static const Language kLanguage = {.name = "sqlite",
                                     .main_schema = "main",
                                     .temp_schema = "temp",
                                     .begin = "SAVEPOINT emifuzz",
                                     .roll_back = {"ROLLBACK TO emifuzz", "RELEASE emifuzz"},
                                     .optimizer_off = {".testctrl optimizations 0xffffffff"},
                                     .optimizer_on = {".testctrl optimizations 0"}};
  return kLanguage;
}

}  // namespace emifuzz::mutators::sql
