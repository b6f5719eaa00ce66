#include "targets/mysql/address.h"

#include <regex>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "targets/unavailable.h"

namespace emifuzz::targets::mysql {
namespace {

std::string percent_decoded(llvm::StringRef text) {
  std::string decoded;
  while (!text.empty()) {
    std::string byte;
    const bool is_escape = text.size() > 2 && text[0] == '%' && llvm::tryGetFromHex(text.substr(1, 2), byte);
    decoded += is_escape ? byte[0] : text[0];
    text = text.drop_front(is_escape ? 3 : 1);
  }
  return decoded;
}

}  // namespace

Address Address::from_dsn(const std::string& dsn) {
  constexpr std::size_t kLongest = 2000;
  const std::regex form(
      R"((?:mysql|mariadb)://(?:([^:@/]*)(?::([^@/]*))?@)?(?:\[([0-9a-fA-F:]+)\]|([-.\w]*))(?::(\d{1,5}))?(?:/[^?@]*)?(?:\?socket=([^&@]+))?)");
  std::smatch parts;
  // The message must not quote the text, which may hold a password.
  if (dsn.size() > kLongest || !std::regex_match(dsn, parts, form))
    throw Unavailable(
        "--dsn is no URI like mysql://user@host:3306 or mysql://user@?socket=PATH; in a password, write @ as "
        "%40 and / as %2F");
  return {.host = parts.str(3) + parts.str(4),
          .port = parts[5].matched ? static_cast<unsigned>(std::stoul(parts.str(5))) : 0,
          .socket = percent_decoded(parts.str(6)),
          .user = percent_decoded(parts.str(1)),
          .password = percent_decoded(parts.str(2))};
}

std::string Address::place() const {
  if (!socket.empty() || host.empty()) return socket.empty() ? "the default socket" : socket;
  return port == 0 ? host : fmt::format("{}:{}", host, port);
}

}  // namespace emifuzz::targets::mysql
