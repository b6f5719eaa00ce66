#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Starting a compiler and a linker costs more than compiling a small program, so many share one file.
namespace emifuzz::mutators::c {

/// Returns what `name` is called in piece number `index`.
std::string name_in_piece(const std::string& name, std::size_t index);
/// Returns the number of the piece to which a name belongs. The end of the name is enough.
std::optional<std::size_t> piece_with_name(std::string_view name);

/// Renames `names`, and the names that steps add, so that they are unique to piece number `index`.
std::string make_piece(const std::string& text, const std::vector<std::string>& names, std::size_t index);

/// Returns one file with all of `programs`, to be linked with `kBundleRuntime`. `names` are the file-scope
/// names that they define. The result is a guess at how each behaves alone: it may not even compile.
std::string bundle_programs(const std::vector<std::string>& programs, const std::vector<std::string>& names);

/// Forks for each program of a bundle and returns its number there, which costs far less than a start, above
/// all under an emulator. Each gets the bundle's arguments, input and limit of CPU time. The output of number
/// N goes to $TMPDIR/output-N, and the bundle prints its wait status.
inline constexpr std::string_view kBundleRuntime = R"c(#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
int emi_fork_each(int programs) {
  static struct rlimit output = {16 << 20, 16 << 20};
  static char text[4096];
  struct itimerval timer;
  int index, status;
  getitimer(ITIMER_PROF, &timer);
  for (index = 0; index < programs; index++) {
    sprintf(text, "%.4000s/output-%d", getenv("TMPDIR"), index);
    if (fork() == 0) {
      close(1);
      if (open(text, O_WRONLY | O_CREAT | O_TRUNC, 0600) != 1) _exit(127);
      lseek(0, 0, SEEK_SET);
      setrlimit(RLIMIT_FSIZE, &output);
      setitimer(ITIMER_PROF, &timer, 0);
      return index;
    }
    if (wait(&status) < 0 || write(1, text, sprintf(text, "%d\n", status)) < 0) exit(1);
  }
  exit(0);
}
)c";

}  // namespace emifuzz::mutators::c
