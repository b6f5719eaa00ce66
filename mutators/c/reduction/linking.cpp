#include "mutators/c/reduction/linking.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "mutators/c/analysis/dependencies.h"

namespace emifuzz::mutators::c {
namespace {

void add_references(const Program& program, NodeId root, std::set<std::string>& names) {
  for (const NodeId id : program.subtree(root))
    if (program[id].kind == Kind::reference && program[id].symbol != kNone && program[id].is_evaluated &&
        program.symbol_of(id).is_external)
      names.insert(program.name_of(id));
}

/// Returns what a declaration defines for its own file alone: 'o' for an object or function, 't' for a type
/// with a body, 'n' for another name of a type. Two of a kind cannot share a name. Zero for any other
/// declaration.
char private_kind(const Program& program, const Declaration& declaration) {
  if (!declaration.roots.empty())
    return program.symbols[program[declaration.roots.front()].symbol].is_external ? '\0' : 'o';
  const std::string_view text = program.text_of(declaration.range);
  if (mentions(text, "{")) return 't';
  return text.starts_with("typedef") ? 'n' : '\0';
}

bool has_state(const Program& program, const Declaration& declaration) {
  return std::ranges::any_of(declaration.roots, [&](NodeId root) {
    return program[root].kind == Kind::variable && !program[root].type.is_const;
  });
}

}  // namespace

std::vector<std::string> external_definitions(const Program& program) {
  std::vector<std::string> names;
  for (const Symbol& symbol : program.symbols)
    if (symbol.is_external && symbol.definition != kNone && !program[symbol.definition].is_frozen)
      names.push_back(symbol.name);
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> external_references(const Program& program) {
  std::set<std::string> used;
  for (NodeId root = 0; root < program.nodes.size(); root = program[root].end)
    add_references(program, root, used);
  std::vector<std::string> names;
  for (const Symbol& symbol : program.symbols)
    if (symbol.is_external && symbol.definition == kNone && !symbol.is_from_library &&
        used.contains(symbol.name))
      names.push_back(symbol.name);
  return names;
}

std::vector<std::string> needed_externals(std::span<const Program* const> files) {
  std::vector<Dependencies> dependencies;
  for (const Program* file : files) dependencies.emplace_back(*file);
  std::set<std::string> needed = {"main"};
  for (std::size_t before = 0; before != needed.size();) {
    before = needed.size();
    for (std::size_t index = 0; index < files.size(); ++index) {
      const Program& file = *files[index];
      const std::vector<std::size_t> roots =
          dependencies[index].definitions_of({needed.begin(), needed.end()});
      for (const std::size_t declaration : dependencies[index].needed_by(roots))
        for (const NodeId root : file.declarations[declaration].roots) add_references(file, root, needed);
    }
  }
  return {needed.begin(), needed.end()};
}

std::string join(std::span<const Program* const> files) {
  std::string macros;
  std::string includes;
  std::string code;
  std::set<std::string> seen;
  std::set<std::pair<char, std::string>> taken;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const Program& file = *files[index];
    Renaming renaming;
    std::string own;
    std::set<std::pair<char, std::string>> defined;
    for (const Declaration& declaration : file.declarations) {
      const std::string text = std::string(file.text_of(declaration.range)) + "\n";
      const std::string tokens = spaced_tokens(text);
      const bool is_include = tokens.starts_with("# include");
      // A pragma holds for what follows it. A macro that is left asks the system's headers for features.
      if (declaration.is_directive && !is_include && !tokens.starts_with("# define")) {
        own += text;
        continue;
      }
      if (!seen.insert(spaced_tokens(rename(text, renaming))).second && !has_state(file, declaration))
        continue;
      (is_include ? includes : declaration.is_directive ? macros : own) += text;
      const char kind = declaration.is_directive ? '\0' : private_kind(file, declaration);
      for (const std::string& name : declaration.names) {
        if (kind != '\0' && taken.contains({kind, name})) renaming[name] = fmt::format("{}_{}", name, index);
        defined.emplace(kind, name);
      }
    }
    taken.merge(defined);
    code += rename(own, renaming);
  }
  return macros + includes + code;
}

}  // namespace emifuzz::mutators::c
