#include "targets/cc/flags.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace emifuzz::targets::cc {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr std::string_view kPreprocessorFlag = "-(I|D|U|isystem|iquote|idirafter|include|imacros).*";
constexpr std::string_view kMeaningFlag =
    "-(std=.*|ansi|fwrapv|f(un)?signed-char|fshort-enums|fshort-wchar|fcommon|fgnu89-inline|"
    "fpack-struct(=[0-9]+)?|fms-extensions)";
/// A program that keeps to the standard means the same with these, but a real one may rely on them.
constexpr std::string_view kAssuranceFlag =
    "-(pthread|fno-strict-aliasing|fno-strict-overflow|fno-delete-null-pointer-checks)";

/// The flags that match `pattern`. One that is among `with_value` takes the next word along.
Words matching(const Words& flags, const std::string& pattern, Names with_value = {}) {
  const llvm::Regex whole("^(" + pattern + ")$");
  Words kept;
  for (std::size_t index = 0; index < flags.size(); ++index) {
    const std::string& flag = flags[index];
    if (!whole.match(flag)) continue;
    kept.push_back(flag);
    if (std::ranges::count(with_value, flag) != 0 && index + 1 < flags.size()) kept.push_back(flags[++index]);
  }
  return kept;
}

Words with_preprocessor_values(const Words& flags, const std::string& pattern) {
  return matching(flags, pattern,
                  {"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"});
}

}  // namespace

Words preprocessor_flags_of(const Words& flags) {
  return with_preprocessor_values(flags, std::string(kPreprocessorFlag));
}

Words language_flags_of(const Words& flags) {
  return matching(flags, std::string(kMeaningFlag) + "|" + std::string(kAssuranceFlag));
}

Words meaning_of(const Words& flags) {
  return with_preprocessor_values(flags, std::string(kPreprocessorFlag) + "|" + std::string(kMeaningFlag));
}

Words instruction_flags_of(const Words& flags) {
  return matching(flags,
                  "-m(arch=[-+a-z0-9._]+|s+e[0-9.a]*|avx[a-z0-9]*|bmi2?|fma|f16c|aes|sha|pclmul|popcnt|lzcnt|"
                  "crc32)");
}

Words link_flags_of(const Words& flags) {
  return matching(
      flags,
      "-[lL].*|-pthread|-rdynamic|/.*\\.so(\\.[0-9]+)*|-Wl(,(-E|--?export-dynamic|-rpath[,=][^,]+|"
      "--(no-)?as-needed|--(no-)?whole-archive|--(start|end)-group|--gc-sections|"
      "--wrap[,=][A-Za-z_0-9]+))+",
      {"-l", "-L"});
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
