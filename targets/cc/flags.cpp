#include "targets/cc/flags.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace emifuzz::targets::cc {
namespace {

constexpr std::string_view kPreprocessorOption = "-(I|D|U|isystem|iquote|idirafter|include|imacros)";
constexpr std::string_view kMeaningFlag =
    "-(std=.*|ansi|fwrapv|f(un)?signed-char|fshort-enums|fshort-wchar|fcommon|fgnu89-inline|"
    "fpack-struct(=[0-9]+)?|fms-extensions)";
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

}  // namespace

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
  for (std::string& word : arguments) {
    const bool is_path_option = word.starts_with("-I") || word.starts_with("-B") || word.starts_with("-L");
    const std::string path = is_path_option ? word.substr(2) : word;
    if (std::error_code error; !path.empty() && std::filesystem::exists(path, error))
      word = word.substr(0, word.size() - path.size()) + std::filesystem::absolute(path).string();
  }
  return arguments;
}

bool optimises(const Words& flags) {
  const auto last = std::find_if(flags.rbegin(), flags.rend(),
                                 [](const std::string& flag) { return flag.starts_with("-O"); });
  return last != flags.rend() && *last != "-O0";
}

}  // namespace emifuzz::targets::cc
