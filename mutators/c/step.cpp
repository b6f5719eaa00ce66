#include "mutators/c/step.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

constexpr std::array<std::string_view, 4> kPlacementWords = {"", "end", "file", "type"};

/// Makes up for the lines that `text` has fewer or more than `original`.
std::string with_lines_of(std::string_view original, std::string text) {
  const auto lines = std::ranges::count(original, '\n');
  if (std::ranges::count(text, '\n') > lines) text = on_one_line(text);
  return text.append(static_cast<std::size_t>(lines - std::ranges::count(text, '\n')), '\n');
}

}  // namespace

Step make_step(std::string_view mutator, const Program& program, NodeId site, Rewrite rewrite) {
  const NodeId function = program.root_of(site);
  return {std::string(mutator), program.name_of(function), site - function, std::move(rewrite)};
}

std::string to_line(const Step& step) {
  const auto& [pattern, support, placement] = step.rewrite;
  const std::string line = fmt::format("{} {}:{} {}", step.mutator, step.function, step.offset, pattern);
  if (support.empty()) return line;
  return fmt::format("{} ##{} {}", line, kPlacementWords.at(static_cast<std::size_t>(placement)), support);
}

std::optional<Step> step_from_line(std::string_view line) {
  const auto [mutator, after_mutator] = llvm::StringRef(line).split(' ');
  const auto [site, rewrite] = after_mutator.split(' ');
  const auto [function, offset] = site.split(':');
  const auto [pattern, after_pattern] = rewrite.split(" ##");
  const auto [word, support] = after_pattern.split(' ');
  const auto placement = std::ranges::find(kPlacementWords, std::string_view(word));
  Step step{mutator.str(), function.str(), 0, {pattern.str(), support.str()}};
  if (offset.getAsInteger(10, step.offset) || pattern.empty() || placement == kPlacementWords.end())
    return std::nullopt;
  step.rewrite.placement = static_cast<Placement>(placement - kPlacementWords.begin());
  return step;
}

std::string hole(NodeId site, NodeId part) { return fmt::format("@{}", part - site); }

std::string preceded_by(std::string_view code, const Program& program, NodeId statement) {
  NodeId parent = program[statement].parent;
  while (is_label(program[parent].kind)) parent = program[parent].parent;
  // Braces would end the life of the statement's variables and compound literals.
  return program[parent].kind == Kind::block ? fmt::format("{} @0", code) : fmt::format("{{ {} @0 }}", code);
}

Rewritten::Rewritten(const Program& program, const std::vector<Step>& steps) : program_(program) {
  std::map<std::string_view, NodeId> functions;
  for (const NodeId function : program.functions()) functions.emplace(program.name_of(function), function);
  for (const Step& step : steps) {
    const auto found = functions.find(step.function);
    if (found == functions.end() || step.offset >= program[found->second].end - found->second) continue;
    const NodeId site = found->second + step.offset;
    if (!program[site].range.empty()) rewrites_.emplace(site, step.rewrite);
  }
}

std::string Rewritten::text() const {
  std::vector<Edit> edits;
  std::vector<std::string_view> declared;
  for (std::size_t index = 0; index < program_.declarations.size(); ++index)
    edits.push_back({program_.declarations[index].range, declaration(index, declared)});
  return apply_edits(program_.text, std::move(edits)) + trailer();
}

std::string Rewritten::text(const std::vector<std::size_t>& declarations) const {
  std::string result;
  std::vector<std::string_view> declared;
  for (const std::size_t index : declarations) result += declaration(index, declared) + "\n";
  return result + trailer();
}

std::string Rewritten::trailer() const {
  std::string text;
  for (const auto& [site, rewrite] : rewrites_) {
    if (rewrite.placement == Placement::at_end) text += fmt::format("\n{}\n", rewrite.support);
    if (rewrite.placement == Placement::in_second_file)
      text += fmt::format("\n{}\n{}\n{}\n", kBeginFile, rewrite.support, kEndFile);
  }
  return text;
}

std::string Rewritten::declaration(std::size_t index, std::vector<std::string_view>& declared) const {
  const Declaration& entry = program_.declarations[index];
  if (entry.roots.empty()) {
    const std::string text(program_.text_of(entry.range));
    for (const auto& [site, rewrite] : rewrites_)
      if (rewrite.placement == Placement::over_type &&
          on_one_line(text).starts_with(rewrite.support.substr(0, rewrite.support.find('{') + 1)))
        return with_lines_of(text, rewrite.support);
    return text;
  }
  const NodeId first = entry.roots.front();
  const NodeId end = program_[entry.roots.back()].end;
  std::string supports;
  for (auto step = rewrites_.lower_bound(first); step != rewrites_.lower_bound(end); ++step) {
    const std::string& support = step->second.support;
    if (support.empty() || step->second.placement != Placement::before_function ||
        is_among(support, declared))
      continue;
    declared.emplace_back(support);
    supports += support + " ";
  }
  return supports + render(entry.range, first, end);
}

std::string Rewritten::render(Range range, NodeId first, NodeId end) const {
  std::string result;
  std::size_t cursor = range.begin;
  for (auto step = rewrites_.lower_bound(first); step != rewrites_.end() && step->first < end; ++step) {
    const Range site = program_[step->first].range;
    if (site.begin < cursor || site.end > range.end) continue;
    result.append(program_.text_of(Range{cursor, site.begin})).append(expand(step->first, step->second));
    cursor = site.end;
  }
  return result.append(program_.text_of(Range{cursor, range.end}));
}

std::string Rewritten::expand(NodeId site, const Rewrite& rewrite) const {
  std::string result;
  for (llvm::StringRef rest = rewrite.pattern; !rest.empty();) {
    result += rest.substr(0, rest.find('@'));
    rest = rest.split('@').second;
    std::size_t offset = 0;
    if (rest.consumeInteger(10, offset) || offset >= program_[site].end - site) continue;
    const Node& part = program_[site + offset];
    result += render(part.range, offset == 0 ? site + 1 : site + offset, part.end);
  }
  result = with_lines_of(program_.text_of(site), std::move(result));
  // `return(x)` and `-(x)` must not fuse with what takes the place of their operand, nor a macro with what
  // takes the place of the `;` after it.
  const std::size_t begin = program_[site].range.begin;
  const bool follows_word =
      begin > 0 && (llvm::isAlnum(program_.text[begin - 1]) || program_.text[begin - 1] == '_');
  if ((follows_word || is_expression(program_[site].kind)) && !result.starts_with('(')) result.insert(0, " ");
  // Nor must a macro that ends a statement fuse with what follows it.
  return program_[site].has_macro && !is_expression(program_[site].kind) ? result + " " : result;
}

}  // namespace emifuzz::mutators::c
