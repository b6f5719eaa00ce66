#pragma once

#include <string>
#include <vector>

/// The man page and the shell's completion. Both are made from the parser's own description, so neither can
/// fall behind it.
namespace emifuzz::fuzzer::cli {

struct OptionHelp {
  /// "--lib", or "TARGET" for one that goes by its position.
  std::string name;
  /// "PATH"; empty for a flag and for one that goes by its position.
  std::string value;
  std::string help;
  /// The words that it takes, if they can be listed.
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
