#pragma once

#include <map>
#include <string>
#include <vector>

#include <CLI/App.hpp>

/// The man page and the shell's completion are made from the parser's own description, so neither can fall
/// behind it.
namespace emifuzz::fuzzer::cli {

/// Holds what the parser cannot tell. Examples go by a command's name, and choices by an option's.
struct Manual {
  std::map<std::string, std::string> examples;
  std::map<std::string, std::vector<std::string>> choices;

  [[nodiscard]] std::string man_page(const CLI::App& program) const;
  [[nodiscard]] std::string bash_completion(const CLI::App& program) const;
};

}  // namespace emifuzz::fuzzer::cli
