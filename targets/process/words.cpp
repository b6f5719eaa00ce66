#include "targets/process/words.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>

namespace emifuzz::targets::process {

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char letter) {
    return llvm::isAlnum(letter) || llvm::StringRef("-_./=+,:@").contains(letter);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string result = "'";
  for (const char letter : word) result += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return result + "'";
}

Words split_words(std::string_view command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

std::string shell_line(const Words& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::optional<std::string> find_program(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  std::error_code error;
  if (!path || !std::filesystem::is_regular_file(*path, error) || access(path->c_str(), X_OK) != 0)
    return std::nullopt;
  return std::filesystem::absolute(*path);
}

Words concatenate(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

}  // namespace emifuzz::targets::process
