#include <algorithm>
#include <bit>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/c/frontend/tokens.h"
#include "mutators/c/suite.h"

namespace emifuzz::mutators::c {
namespace {

using InputWords = std::span<const std::uint64_t>;

std::string unsigned_type_of(const Field& wide) {
  return wide.is_bit_precise ? fmt::format("unsigned _BitInt({})", wide.bits) : "unsigned __int128";
}

std::string value_of(const Field& field, InputWords words) {
  if (field.is_floating) return fmt::format("{}", std::bit_cast<double>(words[0]));
  const auto low = static_cast<std::int64_t>(words[0]);
  const auto extends_sign = [&](std::uint64_t word) { return word == static_cast<std::uint64_t>(low >> 63); };
  if (std::ranges::all_of(words.subspan(1), extends_sign)) {
    const bool is_negative = low < 0 && (field.is_signed || field.bits > 64);
    if (is_negative && low != INT64_MIN) return std::to_string(low);
    if (!is_negative) return low < 0 ? fmt::format("{:#x}", words[0]) : std::to_string(low);
    return "-0x7fffffffffffffff - 1";
  }
  std::vector<std::string> parts;
  for (std::size_t word = 0; word < words.size(); ++word)
    if (words[word] != 0)
      parts.push_back(word == 0
                          ? fmt::format("{:#x}", words[0])
                          : fmt::format("({}){:#x} << {}", unsigned_type_of(field), words[word], 64 * word));
  return fmt::format("{}", fmt::join(parts, " | "));
}

/// Takes the words of one variable, or of its part from `depth` dimensions on. Zeros need no text.
std::string initializer_of(const Layout& layout, std::size_t depth, InputWords& words) {
  std::vector<std::string> parts;
  if (depth < layout.dimensions.size()) {
    for (std::size_t index = 0; index < layout.dimensions[depth]; ++index)
      parts.push_back(initializer_of(layout, depth + 1, words));
    while (!parts.empty() && parts.back().empty()) parts.pop_back();
    const bool has_braces = depth + 1 < layout.dimensions.size() || !layout.fields.front().path.empty();
    std::ranges::replace(parts, std::string(), std::string(has_braces ? "{0}" : "0"));
  } else {
    for (const Field& field : layout.fields) {
      std::string value = value_of(field, words.first(field.words()));
      words = words.subspan(field.words());
      if (value == "0") continue;
      if (field.path.empty()) return value;
      parts.push_back(fmt::format("{} = {}", field.path, value));
    }
  }
  return parts.empty() ? "" : fmt::format("{{{}}}", fmt::join(parts, ", "));
}

/// Returns the offset of the comma or semicolon after a variable's declarator and its attributes.
std::size_t end_of_declarator(const Program& program, NodeId variable) {
  const Range rest{program[variable].range.end,
                   program.declarations[program.declaration_of(variable)].range.end};
  const std::string text(program.text_of(rest));
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].text == "," || tokens[index].text == ";") return rest.begin + tokens[index].range.begin;
    if (tokens[index].text == "(") index = std::min(closing_bracket(tokens, index), tokens.size());
  }
  return rest.begin;
}

std::string print(const Field& field, const std::string& value) {
  // The sign of a NaN is not fixed.
  if (field.is_floating)
    return fmt::format("{0} == {0} ? printf(\"%a\\n\", {0}) : printf(\"nan\\n\");", value);
  if (field.bits > 64) {
    std::string format;
    std::string words;
    for (std::size_t word = field.words(); word-- > 0;) {
      format += word == 0 ? "%llx" : "%llx ";
      words += word == 0 ? fmt::format(", (unsigned long long){}", value)
                         : fmt::format(", (unsigned long long)(({}){} >> {})", unsigned_type_of(field), value,
                                       64 * word);
    }
    return fmt::format("printf(\"{}\\n\"{});", format, words);
  }
  if (field.bits > 32 || field.is_bit_precise || field.bytes == 0)
    return field.is_signed ? fmt::format("printf(\"%lld\\n\", (long long){});", value)
                           : fmt::format("printf(\"%llu\\n\", (unsigned long long){});", value);
  return fmt::format("printf(\"%{}\\n\", {});", field.is_signed || field.bits < 32 ? 'd' : 'u', value);
}

std::string print_variable(const Symbol& symbol) {
  std::string loops;
  std::string element = symbol.name;
  for (std::size_t depth = 0; depth < symbol.layout.dimensions.size(); ++depth) {
    const std::string index = depth == 0 ? "index" : fmt::format("index_{}", depth);
    loops += fmt::format("for (int {0} = 0; {0} < {1}; {0}++) ", index, symbol.layout.dimensions[depth]);
    element += "[" + index + "]";
  }
  std::string text;
  for (const Field& field : symbol.layout.fields)
    text += fmt::format("  {}{}\n", loops, print(field, element + field.path));
  return text;
}

}  // namespace

std::string extract(const Program& program, const Unit& unit, const Input& input, bool has_extensions) {
  const std::vector<NodeId> parameters = program.parameters_of(unit.entry);
  InputWords words = InputWords(input).subspan(parameters.size());
  std::vector<Edit> initializers;
  for (const SymbolId id : unit.refilled) {
    const Symbol& symbol = program.symbols[id];
    const std::size_t end = end_of_declarator(program, symbol.definition);
    if (const std::string value = initializer_of(symbol.layout, 0, words); !value.empty())
      initializers.push_back({{end, end}, " = " + value});
  }

  std::string text = "int printf(const char *, ...);\n";
  for (const std::size_t index : unit.declarations) {
    const Range range = program.declarations[index].range;
    // With this and volatile arguments, the compiler knows as little of the call as it did in the suite.
    if (has_extensions && is_among(unit.entry, program.declarations[index].roots))
      text += "__attribute__((noinline)) ";
    std::vector<Edit> edits;
    for (const auto& [place, value] : initializers)
      if (range.contains(place.begin))
        edits.push_back({{place.begin - range.begin, place.begin - range.begin}, value});
    text.append(apply_edits(program.text_of(range), std::move(edits))).append("\n");
  }

  std::string arguments;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Type& type = program[parameters[index]].type;
    text += fmt::format("volatile {} input_{} = {};\n", type.spelling, index, literal_of(input[index], type));
    arguments += fmt::format("{}input_{}", index == 0 ? "" : ", ", index);
  }
  const std::string call = fmt::format("{}({})", program.name_of(unit.entry), arguments);
  const Type& result = program[unit.entry].type;
  const Field returned{.bits = result.bits, .bytes = result.bytes, .is_signed = result.is_signed};
  text += fmt::format("int main(void) {{\n  {}\n", result.is_integer() ? print(returned, call) : call + ";");
  for (const SymbolId id : unit.state) text += print_variable(program.symbols[id]);
  return text + "  return 0;\n}\n";
}

}  // namespace emifuzz::mutators::c
