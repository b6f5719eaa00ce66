#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// `Placement` says where the support of a rewrite goes.
enum class Placement : std::uint8_t {
  before_function,
  at_end,
  /// The support goes at the end, between `kBeginFile` and `kEndFile`.
  in_second_file,
  /// The support replaces the declaration of the type that it defines.
  over_type,
};

/// A compiler ignores these lines. emifuzz compiles what lies between them as a file of its own.
inline constexpr std::string_view kBeginFile = "#pragma emifuzz begin_file";
inline constexpr std::string_view kEndFile = "#pragma emifuzz end_file";

inline bool has_second_file(std::string_view text) { return text.find(kBeginFile) != std::string_view::npos; }

/// A `Rewrite` says what becomes of one node.
struct Rewrite {
  /// This is the new text, on one line. "@0" stands for the node, and "@3" for the third node after it in
  /// pre-order, with the other steps applied to them.
  std::string pattern;
  /// The pattern needs these declarations at file scope. They are on one line; new names begin with "emi_".
  std::string support;
  Placement placement = Placement::before_function;
};

/// A `Step` is one transformation as plain data. The site counts nodes from the start of its function in the
/// source, so neither dropping another step nor dropping another function moves it.
struct Step {
  std::string mutator;
  std::string function;
  std::size_t offset = 0;
  Rewrite rewrite;
};

Step make_step(std::string_view mutator, const Program& program, NodeId site, Rewrite rewrite);

/// Writes "MUTATOR FUNCTION:OFFSET PATTERN", then any " ## SUPPORT". A word after "##" names its placement.
std::string to_line(const Step& step);
std::optional<Step> step_from_line(std::string_view line);

/// Returns the hole that stands for `part` in a pattern for `site`.
std::string hole(NodeId site, NodeId part);
/// Returns a pattern that runs `code`, then the statement. It opens no scope that the statement did not have.
std::string preceded_by(std::string_view code, const Program& program, NodeId statement);

/// `Rewritten` is a program with steps applied. Every line that is left keeps its number. A step that names
/// no editable node, or a node that an earlier step has taken, does nothing.
class Rewritten {
 public:
  Rewritten(const Program& program, const std::vector<Step>& steps);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string text(const std::vector<std::size_t>& declarations) const;

 private:
  [[nodiscard]] std::string declaration(std::size_t index, std::vector<std::string_view>& declared) const;
  [[nodiscard]] std::string trailer() const;
  /// Returns `range`, with the steps on the nodes from `first` to before `end` applied.
  [[nodiscard]] std::string render(Range range, NodeId first, NodeId end) const;
  [[nodiscard]] std::string expand(NodeId site, const Rewrite& rewrite) const;

  const Program& program_;
  std::map<NodeId, Rewrite> rewrites_;
};

}  // namespace emifuzz::mutators::c
