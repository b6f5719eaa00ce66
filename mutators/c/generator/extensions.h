#pragma once

#include <cstdint>
#include <set>

namespace emifuzz::mutators::c::generator {

/// An `Extension` is something beyond C99 that the compiler under test may have.
enum class Extension : std::uint8_t {
  gnu,
  atomics,
  int128,
  bit_int,
  wide_bit_int,
  generic_builtins,
  vectors,
  shuffles,
  /// The programs run on the reference's own machine, and so may rest on its byte order and its layouts.
  same_machine,
};
using Extensions = std::set<Extension>;

}  // namespace emifuzz::mutators::c::generator
