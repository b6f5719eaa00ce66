#include "targets/cc/dialect.h"

#include "targets/cc/messages.h"

namespace emifuzz::targets::cc {
namespace {

constexpr std::string_view kProbe = R"c(#if !defined __STDC_VERSION__ || __STDC_VERSION__ < 199901L
standard gnu89
#elif __STDC_VERSION__ < 201112L
standard gnu99
#elif __STDC_VERSION__ < 201710L
standard gnu11
#elif __STDC_VERSION__ == 201710L
standard gnu17
#else
standard gnu2x
#endif
#ifdef __CHAR_UNSIGNED__
characters unsigned
#else
characters signed
#endif
)c";

}  // namespace

Words probe_dialect(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox) {
  const std::string answer = compiler.preprocess(sandbox, kProbe, flags).value_or("");
  Words defaults;
  if (const std::string standard = capture(answer, "^ *standard (gnu[0-9x]+)"); !standard.empty())
    defaults.push_back("-std=" + standard);
  if (const std::string sign = capture(answer, "^ *characters ([a-z]+)"); !sign.empty())
    defaults.push_back("-f" + sign + "-char");
  // The later flag counts, so a strict standard that was asked for stays strict.
  return process::concatenate(defaults, meaning_of(process::concatenate(compiler.command(), flags)));
}

}  // namespace emifuzz::targets::cc
