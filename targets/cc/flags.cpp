#include "targets/cc/flags.h"

#include <algorithm>
#include <filesystem>
#include <optional>

#include <fmt/format.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace emifuzz::targets::cc {
namespace {

constexpr std::string_view kPreprocessorOption = "-(I|D|U|isystem|iquote|idirafter|include|imacros)";
constexpr std::string_view kMeaningFlag =
    "-(std=.*|ansi|trigraphs|mms-bitfields|f(no-)?(wrapv|(un)?signed-char|short-enums|short-wchar|common|"
    "gnu89-inline|"
    "pack-struct|ms-extensions)|fpack-struct=[0-9]+|fstrict-flex-arrays=[0-3])";
/// A program that keeps to the standard means the same with these, but a real one may rely on them.
constexpr std::string_view kAssuranceFlag =
    "-(pthread|fno-strict-aliasing|fno-strict-overflow|fno-delete-null-pointer-checks)";

/// Returns the flags that match `pattern`, each with its value if that is a word of its own.
Words matching(const Words& flags, const std::string& pattern) {
  const llvm::Regex whole("^(" + pattern + ")$");
  const llvm::Regex takes_value(fmt::format("^({}|-l|-L)$", kPreprocessorOption));
  Words kept;
  for (std::size_t index = 0; index < flags.size(); ++index) {
    if (!whole.match(flags[index])) continue;
    kept.push_back(flags[index]);
    if (takes_value.match(flags[index]) && index + 1 < flags.size()) kept.push_back(flags[++index]);
  }
  return kept;
}

/// Returns the offset at which a word could hold a path, given the word before it.
std::optional<std::size_t> path_within(llvm::StringRef before, llvm::StringRef word) {
  if (llvm::Regex("^(-[DUxlu]|--param|-target)$").match(before) || word.starts_with("-D"))
    return std::nullopt;
  if (!word.starts_with("-")) {
    if (word.starts_with("@")) return 1;
    std::error_code error;
    const bool may_be_path =
        before.starts_with("-") || word.contains('/') || std::filesystem::is_regular_file(word.str(), error);
    return may_be_path ? std::optional<std::size_t>(0) : std::nullopt;
  }
  llvm::SmallVector<llvm::StringRef> groups;
  const llvm::Regex path_option(
      "^(-[IBL]|-i(system|quote|dirafter)|--sysroot=|--?specs=|--config=|--gcc-toolchain=)");
  return path_option.match(word, &groups) ? std::optional(groups[1].size()) : std::nullopt;
}

}  // namespace

std::vector<Words> options_in(const Words& words) {
  const llvm::Regex passes_on("^-(mllvm|X[a-z]+)$");
  std::vector<Words> options;
  for (const std::string& word : words) {
    const bool is_value =
        !options.empty() && (!(word.starts_with('-') || word.starts_with('@')) ||
                             (options.back().size() == 1 && passes_on.match(options.back().front())));
    (is_value ? options.back() : options.emplace_back()).push_back(word);
  }
  return options;
}

Words preprocessor_flags_of(const Words& flags) {
  return matching(flags, fmt::format("{}.*", kPreprocessorOption));
}

Words language_flags_of(const Words& flags) {
  return matching(flags, fmt::format("{}|{}", kMeaningFlag, kAssuranceFlag));
}

Words meaning_of(const Words& flags) {
  return matching(flags, fmt::format("{}.*|{}", kPreprocessorOption, kMeaningFlag));
}

Words link_flags_of(const Words& flags) {
  return matching(
      flags,
      "-[lL].*|-pthread|-rdynamic|/.*\\.so(\\.[0-9]+)*|-Wl(,(-E|--?export-dynamic|-rpath[,=][^,]+|"
      "--(no-)?as-needed|--(no-)?whole-archive|--(start|end)-group|--gc-sections|"
      "--wrap[,=][A-Za-z_0-9]+))+");
}

Words anchored(Words arguments) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    std::string& word = arguments[index];
    const std::optional<std::size_t> start =
        path_within(index == 0 ? llvm::StringRef() : arguments[index - 1], word);
    if (std::error_code error; start && std::filesystem::exists(word.substr(*start), error))
      word = word.substr(0, *start) + std::filesystem::absolute(word.substr(*start)).string();
  }
  return arguments;
}

Words without_options(const Words& flags, const std::vector<Words>& options) {
  Words rest;
  for (const Words& option : options_in(flags))
    if (std::ranges::count(options, option) == 0) rest = concatenate(std::move(rest), option);
  return rest;
}

bool is_level(std::string_view flag) { return flag.starts_with("-O") && flag.size() <= 3; }

bool names_processor(std::string_view flag) {
  return flag.starts_with("-march=") || flag.starts_with("-mcpu=");
}

std::string level_of(const Words& flags) {
  const auto last = std::find_if(flags.rbegin(), flags.rend(),
                                 [](const std::string& flag) { return flag.starts_with("-O"); });
  return last == flags.rend() ? "-O0" : *last;
}

bool optimises(const Words& flags) { return level_of(flags) != "-O0"; }

}  // namespace emifuzz::targets::cc
