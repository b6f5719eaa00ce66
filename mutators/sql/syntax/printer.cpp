#include "mutators/sql/syntax/printer.h"

#include "mutators/sql/syntax/layout.h"
#include "mutators/sql/syntax/lexer.h"

namespace emifuzz::mutators::sql {
namespace {

void write_name(std::string_view name, std::string& out) {
  if (is_plain_name(name)) {
    out += name;
    return;
  }
  out += '"';
  for (const char letter : name) out.append(letter == '"' ? 2 : 1, letter);
  out += '"';
}

/// Also true in a few places where only the reader needs them.
bool needs_parentheses(const Node& parent, std::size_t place) {
  const Node& kid = parent[place];
  if (parent.is(Kind::join)) return place == slot::kRight && kid.is(Kind::join);
  if (!parent.is_expression() || !kid.is_expression()) return false;
  const int outer = precedence_of(parent);
  const int inner = precedence_of(kid);
  if (outer == kAtomPrecedence) return false;
  if (parent.is(Kind::unary)) {
    // A minus sign would join a number or, with another, start a comment.
    return inner < kAtomPrecedence || (parent.text == "-" && kid.is(Kind::literal));
  }
  const auto compares = [](int level) {
    return level == kEqualityPrecedence || level == kRelationalPrecedence;
  };
  if (compares(outer) && compares(inner)) return true;
  if (parent.is(Kind::binary, "OR") && kid.is(Kind::binary, "AND")) return true;
  return inner < outer || (inner == outer && place > 0);
}

bool is_filled(const Node& node, char placeholder) {
  if (placeholder == 't' || placeholder == 'n') return !node.text.empty();
  if (placeholder == 'l' || placeholder == 'a') return !node.label.empty();
  if (placeholder == '_') return !node.kids.empty();
  return node[static_cast<std::size_t>(placeholder - '0')].present();
}

void write(const Node& node, std::string& out);

void write_all(const Node& node, std::string_view separator, std::string& out) {
  for (const Node& kid : node.kids) {
    if (&kid != node.kids.data()) out += separator;
    write(kid, out);
  }
}

void write_placeholder(const Node& node, char placeholder, std::string& out) {
  switch (placeholder) {
    case 't':
      if (node.is(Kind::join, ",")) out.pop_back();
      out += node.text;
      if (node.is(Kind::unary, "NOT")) out += ' ';
      break;
    case 'l': out += node.label; break;
    case 'n': write_name(node.text, out); break;
    case 'a': write_name(node.label, out); break;
    case '*': write_all(node, ", ", out); break;
    case '_': write_all(node, " ", out); break;
    case ';': write_all(node, "; ", out); break;
    default: {
      const auto place = static_cast<std::size_t>(placeholder - '0');
      const bool wrapped = needs_parentheses(node, place);
      if (wrapped) out += '(';
      write(node[place], out);
      if (wrapped) out += ')';
    }
  }
}

void write(const Node& node, std::string& out) {
  const std::string_view form = layout_of(node.kind);
  for (std::size_t at = 0; at < form.size(); ++at) {
    const char mark = form[at];
    if (mark == '$') {
      write_placeholder(node, form[++at], out);
    } else if (mark == '[') {
      std::size_t ahead = at;
      while (form[ahead] != '$') ++ahead;
      if (is_filled(node, form[ahead + 1])) continue;
      while (form[at] != ']') ++at;
    } else if (mark != ']') {
      if (mark == ')' && out.back() == ' ') out.pop_back();
      out += mark;
    }
  }
}

}  // namespace

std::string print(const Node& node) {
  std::string out;
  write(node, out);
  return out;
}

std::string quote_name(std::string_view name) {
  std::string out;
  write_name(name, out);
  return out;
}

}  // namespace emifuzz::mutators::sql
