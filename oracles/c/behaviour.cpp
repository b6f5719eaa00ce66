#include "oracles/c/behaviour.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

namespace emifuzz::oracles::c {

Behaviour Behaviour::of(targets::process::Result result) {
  // How far a program got before we stopped it is chance.
  if (result.ending != Ending::exited && result.ending != Ending::signalled) return {result.ending};
  return {result.ending, result.code, std::move(result.out)};
}

Behaviour Behaviour::then(std::size_t runs, Behaviour next) const {
  if (!exited()) return *this;
  if (runs > 0) next.output.insert(0, output + fmt::format("[end of run {}, status {}]\n", runs, code));
  return next;
}

std::string Behaviour::describe() const {
  constexpr std::size_t kLongest = 4096;
  std::string text = output.substr(0, kLongest);
  if (output.size() > kLongest)
    text +=
        fmt::format("\n[hash {:016x} of {} more bytes]", llvm::xxh3_64bits(output), output.size() - kLongest);
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  switch (ending) {
    case Ending::exited: return code == 0 ? text : text + fmt::format("[exit status {}]\n", code);
    case Ending::signalled: return text + fmt::format("[killed by signal {}]\n", code);
    case Ending::too_much_output: return "[prints without end]\n";
    default: return "[does not end]\n";
  }
}

}  // namespace emifuzz::oracles::c
