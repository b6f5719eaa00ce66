#pragma once

#include <string>
#include <vector>

/// The man page and the shell's completion are made from the parser's own description, so neither can fall
/// behind it.
namespace emifuzz::fuzzer::cli {

struct OptionHelp {
  /// A name reads like "--lib", or like "TARGET" for an option that goes by its position.
  std::string name;
  /// The value's name is empty for a flag, and for an option that goes by its position.
  std::string value;
  std::string help;
  /// The option takes these words, if they can be listed.
  std::vector<std::string> choices;
  bool is_required = false;

  [[nodiscard]] bool is_positional() const { return !name.starts_with('-'); }
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<OptionHelp> options;
};

std::string man_page(const std::vector<CommandHelp>& commands);
std::string bash_completion(const std::vector<CommandHelp>& commands);

}  // namespace emifuzz::fuzzer::cli
