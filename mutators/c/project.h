#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

/// A program with all that it takes to build and to run it. It can be written as one text, so that a case or
/// a finding stands alone. What is not C goes into lines that compilers ignore:
///
///     #pragma emifuzz run "first argument" "second" < "standard input\n"
///     #pragma emifuzz data "tables/primes.txt" "2 3 5\n"
///     #pragma emifuzz source
///     int the_second_translation_unit;
namespace emifuzz::mutators::c {

/// An `InputError` says in one line what is wrong with a user's input.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Run {
  std::vector<std::string> arguments;
  std::string input;

  bool operator==(const Run&) const = default;
};

/// A `Source` is one translation unit. It includes nothing but the system's headers.
struct Source {
  std::string text;
  /// The source needs these flags for its meaning, such as -std=c99.
  std::vector<std::string> flags;

  bool operator==(const Source&) const = default;
};

struct File {
  std::string path;
  std::string bytes;

  bool operator==(const File&) const = default;
};

struct Project {
  /// There is at least one source. Steps and cuts apply to the first, and `main` may be in any.
  std::vector<Source> sources = {{}};
  std::vector<File> objects;
  std::vector<std::string> link_flags;
  /// An empty list stands for one run without arguments or input.
  std::vector<Run> runs;
  /// The program finds these files in its working folder.
  std::vector<File> data;
  /// These kinds of sanitizer report do not count against the program.
  std::vector<std::string> waivers;
  /// The program is compiled, and neither linked nor run.
  bool is_compile_only = false;
  /// The program is as the generator wrote it, and so depends on nothing that the language leaves open.
  bool is_generated = false;
  /// The expected result is the compiler's own at -O0, and not the reference's.
  bool has_own_baseline = false;

  /// Throws `InputError`.
  static Project from_text(const std::string& text);
  /// A project of one source and nothing else is written as just that source.
  [[nodiscard]] std::string to_text() const;

  [[nodiscard]] const std::string& text() const { return sources.front().text; }
  /// The first returns a copy with another text for the first source; the second swaps a source to the front.
  [[nodiscard]] Project with_text(std::string text) const;
  [[nodiscard]] Project with_first(std::size_t source) const;
  /// Tells whether the first source is all of the code, but for the system's libraries.
  [[nodiscard]] bool is_one_file() const { return sources.size() == 1 && objects.empty(); }
  [[nodiscard]] std::vector<Run> runs_to_make() const { return runs.empty() ? std::vector<Run>(1) : runs; }

  bool operator==(const Project&) const = default;
};

std::string string_literal(std::string_view bytes);

}  // namespace emifuzz::mutators::c
