#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "mutators/c/generator/terms.h"
#include "mutators/random.h"

namespace emifuzz::mutators::c {

/// A `Draft` is one unit of a suite while a family writes it. Undefined arithmetic is fine, as the inputs
/// that meet it are dropped. Memory must be used soundly, and loops must end.
class Draft {
 public:
  Draft(std::string name, Random& source) : random(source), terms(source), name_(std::move(name)) {}

  /// From here on, two things may get in the optimiser's way, as they do in real programs: statements that
  /// never run, until a variant prunes them, and second uses of a local, which keep it from being folded
  /// away.
  void allow_obstacles() {
    cold_chance_ = random.one_of({0, 0, 0, 35, 60});
    escape_chance_ = random.one_of({0, 0, 0, 40, 100});
  }

  /// These return the new variable's name. Scalars join `terms`.
  std::string parameter(const std::string& type);
  std::string local(const std::string& type, const std::string& value);
  /// The final value of a global is a result, as are the elements of an array.
  std::string global(const std::string& type, bool may_be_volatile = true);
  std::string array(const std::string& type, int length);

  /// Adds from `least` to `most` parameters of the types that `terms` has chosen.
  void parameters(int least, int most);
  /// Returns a statement such as "x += (a * b);", with an operator and a value from `terms`.
  std::string update(const std::string& target, int depth = 1);
  /// Declares a static function whose `body` is on one line, and returns its name. Some are never inlined.
  std::string helper(const std::string& type, const std::string& parameters, const std::string& body);
  /// Returns the palette over these variables alone, for the body of a helper.
  [[nodiscard]] Terms terms_over(const std::vector<std::string>& variables) const;
  /// The first returns a fresh name for something at file scope, and the second declares something there.
  std::string file_scope_name();
  void declare(const std::string& declaration);

  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    add_line(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  /// Returns the whole unit, whose body ends by returning `result`. More often than not the body becomes a
  /// helper, so that constants and known bits reach it through inlining.
  std::string finish(const std::string& result);

  Random& random;
  Terms terms;

 private:
  struct Parameter {
    std::string type;
    std::string name;
  };

  void add_line(std::string_view text);
  void add_cold_line();
  std::string caller_of(const std::string& helper);
  [[nodiscard]] std::string function(std::string_view head) const;

  std::string name_;
  std::string declarations_;
  std::string body_;
  std::vector<Parameter> parameters_;
  /// This variable keeps the cold code from running. It is empty until there is such code.
  std::string never_;
  int cold_chance_ = 0;
  int escape_chance_ = 0;
  int locals_ = 0;
  int file_scope_names_ = 0;
  std::size_t indent_ = 2;
};

/// A compiler must accept this program before it gets the families that use built-ins.
inline constexpr std::string_view kBuiltins =
    "int main(int n, char **v) { return __builtin_add_overflow(n, __builtin_clrsb(n), &n) + "
    "!__builtin_calloc(1, 1); }";

/// A `Family` writes one narrow kind of function. Each lives in one file under families/.
struct Family {
  std::string_view name;
  int weight;
  /// Writes the body with the draft's own palette and choices, and gives the expression that it returns.
  std::string (*write)(Draft&, Terms&, Random&);
  /// A compiler must accept this program, which uses the same extensions of the language, if any.
  std::string_view needs;
};

}  // namespace emifuzz::mutators::c
