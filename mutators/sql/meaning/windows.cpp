#include "mutators/sql/meaning/windows.h"

#include <ranges>

#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {

Node window_of(const Node& call, const Node& core) {
  Node whole = make(Kind::window);
  const auto take = [&](const Node& window) {
    for (std::size_t place = 0; place < window.kids.size(); ++place)
      if (!whole[place].present()) whole[place] = window[place];
    return std::string_view(window.text);
  };
  std::string_view base = take(call[slot::kOver]);
  for (const Node& named : std::views::reverse(core[slot::kWindows].kids))
    if (same_name(named.text, base)) base = take(named[0]);
  return whole;
}

bool tells_peers_apart(const Node& call, const Node& core) {
  const Role role = role_of(call).value_or(Role::positional);
  const Node frame = window_of(call, core)[slot::kFrame];
  const bool is_whole_partition =
      frame.present() && frame[0].text == "UNBOUNDED PRECEDING" && frame[1].text == "UNBOUNDED FOLLOWING";
  return role == Role::positional || (role == Role::collecting && !call[slot::kArgumentOrder].present()) ||
         (frame.is(Kind::frame, "ROWS") && !is_whole_partition && role != Role::ranking);
}

}  // namespace emifuzz::mutators::sql
