#pragma once

#include <span>
#include <string>
#include <string_view>

#include "mutators/c/generator/policy.h"

namespace emifuzz::mutators::c::generator {

/// A `Family` is one kind of unit: a construct that it has, and weights that suit that.
struct Family {
  std::string_view name;
  int weight;
  Construct construct;
  /// This is the chance that the construct also meets other storage, types and statements.
  int mixing_chance;
  /// This changes the policy that was drawn. It may be null.
  void (*adjust)(Policy&, Random&);
  Extensions needs;
};

std::span<const Family> families();

std::string write_unit(const Family& family, const std::string& name, const Extensions& extensions,
                       Random& random);

}  // namespace emifuzz::mutators::c::generator
