#include "oracles/sql/diagnose/messages.h"

#include <cctype>

namespace emifuzz::oracles::sql {

std::string without_particulars(std::string_view message) {
  // What follows a quote or a bracket is the engine's view of the case.
  std::string general;
  for (const char letter : message.substr(0, message.find_first_of("\"[({"))) {
    const bool is_digit = std::isdigit(static_cast<unsigned char>(letter)) != 0;
    if (!is_digit || !general.ends_with('N')) general += is_digit ? 'N' : letter;
  }
  general.erase(general.find_last_not_of(" :") + 1);
  return general;
}

}  // namespace emifuzz::oracles::sql
