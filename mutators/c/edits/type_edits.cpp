#include <algorithm>
#include <array>

#include "mutators/c/edits/editable.h"

namespace emifuzz::mutators::c {
namespace {

/// Returns each run of words that makes an arithmetic type.
std::vector<Range> arithmetic_types_in(const std::string& text) {
  std::vector<Range> runs;
  bool goes_on = false;
  for (const Token& token : tokenize(text)) {
    const bool is_part = token.directive == kNone &&
                         is_among(token.text, {"signed", "unsigned", "char", "short", "int", "long", "_Bool",
                                               "float", "double", "__int128", "_BitInt"});
    if (is_part && !goes_on) runs.push_back(token.range);
    if (is_part) runs.back().end = token.range.end;
    goes_on = is_part;
  }
  return runs;
}

/// Returns a type that every operator on `old` takes too, or "" if there is none.
std::string_view type_like(std::string_view old, Random& random) {
  if (mentions(old, "_BitInt") || mentions(old, "__int128") || old == "long double") return "";
  if (old == "float" || old == "double") return old == "float" ? "double" : "float";
  return any_integer_type(random);
}

/// Tells whether a pointer to the variable or into it may be made, which has to keep its type.
bool is_pointed_at(const Program& program, NodeId use) {
  while (program.parent_of(use).kind == Kind::subscript && program.parent_of(use).children[0] == use)
    use = program[use].parent;
  while (program.parent_of(use).kind == Kind::parentheses) use = program[use].parent;
  return program[use].type.category == TypeClass::array ||
         (program.parent_of(use).kind == Kind::unary && program.parent_of(use).name == "&");
}

}  // namespace

std::string_view any_integer_type(Random& random) {
  // These have the same width on every machine.
  return random.one_of({"signed char", "unsigned char", "short", "unsigned short", "int", "unsigned",
                        "long long", "unsigned long long"});
}

std::optional<Edit> change_type(const Editable& editable, NodeId id) {
  const Program& program = editable.program;
  const Node& node = program[id];
  if (node.range.empty() || node.has_macro || editable.may_have_vectors) return std::nullopt;
  Range written = node.range;
  if (node.kind == Kind::cast && is_arithmetic(node.type) && editable.is_number(node.children[0])) {
    written.end = program[node.children[0]].range.begin;
  } else if ((node.kind == Kind::variable || node.kind == Kind::reference) && node.symbol != kNone) {
    const Symbol& symbol = program.symbol_of(id);
    if (symbol.is_function || symbol.definition == kNone ||
        (!is_arithmetic(symbol.type) && symbol.type.category != TypeClass::array))
      return std::nullopt;
    const Node& definition = program[symbol.definition];
    // All but the last of several names in one declaration share their type with a later one.
    if (definition.range.empty() || (definition.parent != kNone && definition.parent != editable.function &&
                                     program[definition.parent].children.size() > 1))
      return std::nullopt;
    if (std::ranges::any_of(program.uses_of(node.symbol, editable.function),
                            [&](NodeId use) { return is_pointed_at(program, use); }))
      return std::nullopt;
    written = definition.range;
    if (!definition.children.empty()) written.end = program[definition.children[0]].range.begin;
    if (written.end <= written.begin) return std::nullopt;
  } else {
    return std::nullopt;
  }
  const std::string text(program.text_of(written));
  const std::vector<Range> types = arithmetic_types_in(text);
  if (types.size() != 1 || mentions(text, "*")) return std::nullopt;
  const Range type{written.begin + types[0].begin, written.begin + types[0].end};
  std::string_view other = type_like(program.text_of(type), editable.random);
  if (node.type.is_integer() && editable.random.percent(6)) other = "_Bool";
  if (other.empty() || other == program.text_of(type)) return std::nullopt;
  return Edit{type, std::string(other)};
}

std::string exchange_type(const std::string& text, Random& random) {
  const std::vector<Range> types = arithmetic_types_in(text);
  const auto spelling = [&](Range range) { return std::string_view(text).substr(range.begin, range.size()); };
  // The rules for these depend on the sizes of types, or a library fixes the types.
  const auto has = [&](std::string_view word) { return mentions(text, word); };
  constexpr std::array kObstacles = {"union", "vector_size", "mem", "strl", "strc", "strn", "alloc", "#"};
  if (types.empty() || std::ranges::any_of(kObstacles, has)) return text;
  const std::string_view old = spelling(random.pick(types));
  const std::string_view other = type_like(old, random);
  // A `char` that stands for bytes may point at any object, and its replacement may not.
  if (other.empty() || (old.ends_with("char") && has("char *)"))) return text;
  std::vector<Edit> edits;
  for (const Range type : types)
    if (spelling(type) == old) edits.push_back({type, std::string(other)});
  return apply_edits(text, std::move(edits));
}

}  // namespace emifuzz::mutators::c
