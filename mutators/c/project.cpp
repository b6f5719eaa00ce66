#include "mutators/c/project.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kEscapes = "abfnrtv\"\\";
constexpr std::string_view kEscaped = "\a\b\f\n\r\t\v\"\\";

struct Switch {
  std::string_view name;
  bool Project::* is_on;
};

constexpr std::array<Switch, 3> kSwitches = {{{"compile_only", &Project::is_compile_only},
                                              {"generated", &Project::is_generated},
                                              {"own_baseline", &Project::has_own_baseline}}};

std::string unquoted(llvm::StringRef literal) {
  if (literal.size() < 2 || !literal.starts_with("\"")) return literal.str();
  std::string bytes;
  for (llvm::StringRef rest = literal.drop_front().drop_back(); !rest.empty();) {
    const bool is_escape = rest.size() > 1 && rest.consume_front("\\");
    const bool is_hexadecimal = is_escape && rest.front() == 'x';
    llvm::StringRef digits = is_hexadecimal ? rest.substr(1, 2) : rest.take_front(3);
    if (unsigned code = 0; is_escape && !digits.consumeInteger(is_hexadecimal ? 16 : 8, code)) {
      bytes += static_cast<char>(code);
      rest = rest.drop_front(static_cast<std::size_t>(digits.data() - rest.data()));
      continue;
    }
    const std::size_t index = is_escape ? kEscapes.find(rest.front()) : std::string_view::npos;
    bytes += index == std::string_view::npos ? rest.front() : kEscaped[index];
    rest = rest.drop_front();
  }
  return bytes;
}

Run read_run(std::span<const Token> operands) {
  Run run;
  bool is_input = false;
  for (const Token& operand : operands) {
    if (is_input) run.input += unquoted(operand.text);
    is_input |= operand.text == "<";
    if (!is_input) run.arguments.push_back(unquoted(operand.text));
  }
  return run;
}

File read_file(const Words& operands) {
  if (operands.size() != 2) throw InputError("a file in #pragma emifuzz needs a path and its contents");
  const std::filesystem::path path = std::filesystem::path(operands[0]).lexically_normal();
  if (path.is_absolute() || !path.has_filename() || path.filename() == "." || path.filename() == "..")
    throw InputError(fmt::format("'{}' in #pragma emifuzz is not the relative path of a file", operands[0]));
  return {path, operands[1]};
}

/// Adds what one pragma says. Returns false for a pragma of another kind, which stays in the text.
bool read_pragma(std::string_view name, std::span<const Token> operands, Project& project) {
  Words words;
  for (const Token& operand : operands) words.push_back(unquoted(operand.text));
  const auto append_to = [&](Words& list) { list.insert(list.end(), words.begin(), words.end()); };
  if (const auto* found = std::ranges::find(kSwitches, name, &Switch::name); found != kSwitches.end()) {
    project.*found->is_on = true;
  } else if (name == "run") {
    project.runs.push_back(read_run(operands));
  } else if (name == "data") {
    project.data.push_back(read_file(words));
  } else if (name == "object") {
    project.objects.push_back(read_file(words));
  } else if (name == "link") {
    append_to(project.link_flags);
  } else if (name == "waive") {
    append_to(project.waivers);
  } else if (name == "flags") {
    append_to(project.sources.back().flags);
  } else if (name == "source") {
    project.sources.emplace_back();
  } else {
    return false;
  }
  return true;
}

void add_pragma(std::string& text, std::string_view name, const Words& operands = {},
                std::string_view rest = "") {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  text.append("#pragma emifuzz ").append(name);
  for (const std::string& operand : operands) text.append(" ").append(string_literal(operand));
  text.append(rest).append("\n");
}

}  // namespace

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const char letter : bytes) {
    if (const std::size_t index = kEscaped.find(letter); index != std::string_view::npos) {
      text += {'\\', kEscapes[index]};
    } else if (llvm::isPrint(letter)) {
      text += letter;
    } else {
      text += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
  }
  return text + "\"";
}

Project Project::from_text(const std::string& text) {
  Project project;
  if (!mentions(text, "emifuzz")) return project.with_text(text);
  std::size_t cursor = 0;
  // The lines of pragmas stay as blank ones if any C follows, so that it keeps its line numbers.
  std::size_t blank_lines = 0;
  const auto take_text = [&](std::size_t end) {
    if (cursor < end)
      project.sources.back()
          .text.append(std::exchange(blank_lines, 0), '\n')
          .append(text, cursor, end - cursor);
  };
  for (const Directive& directive : directives_in(tokenize(text))) {
    const std::span<const Token> words = directive.operands;
    if (directive.name != "pragma" || words.size() < 2 || words[0].text != "emifuzz") continue;
    take_text(directive.range.begin);
    cursor = directive.range.begin;
    if (!read_pragma(words[1].text, words.subspan(2), project)) continue;
    cursor = std::min(text.find('\n', directive.range.end), text.size() - 1) + 1;
    blank_lines = words[1].text == "source" ? 0 : blank_lines + 1;
  }
  take_text(text.size());
  return project;
}

std::string Project::to_text() const {
  std::string whole;
  for (const Source& source : sources) {
    if (&source != sources.data()) add_pragma(whole, "source");
    whole += source.text;
    if (!source.flags.empty()) add_pragma(whole, "flags", source.flags);
  }
  if (!link_flags.empty()) add_pragma(whole, "link", link_flags);
  if (!waivers.empty()) add_pragma(whole, "waive", waivers);
  for (const Switch& entry : kSwitches)
    if (this->*entry.is_on) add_pragma(whole, entry.name);
  for (const Run& run : runs)
    add_pragma(whole, "run", run.arguments, run.input.empty() ? "" : " < " + string_literal(run.input));
  for (const File& file : data) add_pragma(whole, "data", {file.path, file.bytes});
  for (const File& file : objects) add_pragma(whole, "object", {file.path, file.bytes});
  return whole;
}

Project Project::with_text(std::string text) const {
  Project changed = *this;
  changed.sources.front().text = std::move(text);
  return changed;
}

Project Project::with_first(std::size_t source) const {
  Project changed = *this;
  std::swap(changed.sources.front(), changed.sources.at(source));
  return changed;
}

}  // namespace emifuzz::mutators::c
