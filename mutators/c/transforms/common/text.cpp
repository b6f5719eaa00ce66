#include "mutators/c/transforms/common/text.h"

#include <algorithm>
#include <set>

#include "mutators/c/analysis/library.h"

namespace emifuzz::mutators::c {

bool can_move(const Program& program, NodeId id) {
  const std::string_view text = program.text_of(id);
  // "@" and "##" mean something in a step.
  return !text.empty() && !mentions(text, "@") && !mentions(text, "##") && !mentions(text, "\\\n") &&
         !mentions(text, "\\\r") && !(program[id].has_macro && program.has_shifting_macros);
}

bool can_move_parts(const Program& program, NodeId id) {
  return can_move(program, id) && std::ranges::all_of(program[id].children, [&](NodeId part) {
           return program[part].kind == Kind::absent || !program[part].range.empty();
         });
}

bool has_only_plain_words(const Program& program, NodeId id) {
  std::set<std::string_view> known = {"_Bool", "break",  "case",   "char",     "const", "continue", "default",
                                      "do",    "else",   "for",    "if",       "int",   "long",     "return",
                                      "short", "signed", "switch", "unsigned", "void",  "volatile", "while"};
  for (const NodeId inner : program.subtree(id)) {
    const SymbolId symbol = program[inner].symbol;
    if (program[inner].has_macro) return false;
    if (symbol != kNone &&
        (!program.symbols[symbol].is_function || program.name_of(inner).starts_with("__builtin_")))
      known.insert(program.name_of(inner));
  }
  const std::string text(program.text_of(id));
  return std::ranges::all_of(tokenize(text), [&](const Token& token) {
    return token.kind != TokenKind::word || known.contains(token.text);
  });
}

bool uses_frame(const Program& program, NodeId id) {
  return std::ranges::any_of(program.subtree(id), [&](NodeId inner) {
    return program[inner].kind == Kind::call && program[inner].symbol != kNone &&
           depends_on_frame(program.name_of(inner));
  });
}

bool has_local_types(const Program& program, NodeId function) {
  return mentions(program.text_of(function), "enum") ||
         std::ranges::any_of(program.subtree(function), [&](NodeId id) {
           const std::string_view text = program.text_of(id);
           return program[id].kind == Kind::declaration &&
                  (program[id].children.empty() || text.find('{') < text.find('='));
         });
}

std::string head_of(const Program& program, NodeId id) {
  const Range head{program[id].range.begin, program[program[id].children.back()].range.begin};
  return on_one_line(std::string(program.text_of(head)));
}

std::string fresh_name(std::string_view stem, NodeId site) { return fmt::format("emi_{}{}", stem, site); }

std::string edited(const Program& program, NodeId id, std::vector<Edit> edits) {
  const std::size_t start = program[id].range.begin;
  for (Edit& edit : edits) edit.range = {edit.range.begin - start, edit.range.end - start};
  return on_one_line(apply_edits(program.text_of(id), std::move(edits)));
}

std::string braced(NodeId site, NodeId statement) { return fmt::format("{{ {} }}", hole(site, statement)); }

std::string block_of(NodeId site, const std::vector<NodeId>& statements) {
  std::string pattern = "{ ";
  for (const NodeId statement : statements) pattern += hole(site, statement) + " ";
  return pattern + "}";
}

bool has_integer_signature(const Program& program, NodeId function) {
  const Type& result = program[function].type;
  return (result.is_integer() || result.category == TypeClass::none) &&
         std::ranges::all_of(program.parameters_of(function), [&](NodeId parameter) {
           return program[parameter].type.is_integer() && !program.name_of(parameter).empty();
         });
}

std::string_view unsigned_for(const Type& type) { return type.bits > 32 ? "unsigned long long" : "unsigned"; }

}  // namespace emifuzz::mutators::c
