#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "mutators/c/generator/policy.h"

namespace emifuzz::mutators::c::generator {

/// A `Member` is one number of an element.
struct Member {
  /// The path is empty unless the element is a structure.
  std::string path;
  Type type;
  /// The width is zero unless this is a bit-field.
  int width = 0;
};

/// An `Element` is the type of an object, or of each of its elements: a number, a structure or a vector.
struct Element {
  std::string spelling;
  std::vector<Member> members;
  int lanes = 0;

  [[nodiscard]] bool is_record() const { return !members.front().path.empty(); }
  [[nodiscard]] const Type& type() const { return members.front().type; }
};

/// An `Object` is a variable, or whatever a pointer variable points at. It is declared only once the unit is
/// complete, so an array can grow to fit each subscript.
struct Object {
  /// A pointer may point up to `offset` elements into an object.
  struct Target {
    Object* object;
    int offset = 0;
  };

  [[nodiscard]] bool is_array() const { return !dimensions.empty(); }
  [[nodiscard]] bool is_scalar() const { return !is_array() && !element.is_record() && element.lanes == 0; }
  [[nodiscard]] bool is_at_file_scope() const {
    return storage == Storage::input || storage == Storage::global || storage == Storage::file_static;
  }
  /// Returns the lvalue of the whole object, or the array that subscripts apply to.
  [[nodiscard]] std::string lvalue() const { return is_pointer && !is_array() ? "(*" + name + ")" : name; }
  [[nodiscard]] std::string declaration() const;
  /// Makes room for this many elements in one dimension, in all that a pointer may point at too.
  void require(std::size_t dimension, int length);
  void point_at(Target target);
  void mark_written();

  std::string name;
  /// For a pointer, this is the storage of the pointer itself.
  Storage storage = Storage::local;
  Element element;
  std::vector<int> dimensions;
  std::string initializer;
  Interval possible;
  Interval usual;
  bool is_pointer = false;
  std::vector<Target> targets;
  bool is_volatile = false;
  bool is_restrict = false;
  /// Any statement may write to such an object. A loop's counter is written by its loop alone.
  bool is_writable = false;
  bool is_written = false;
  /// Terms leave the object alone until the loops around have ended.
  bool is_hidden = false;
};

struct Loop {
  /// The counter's bounds hold in the loop's body.
  std::optional<Term> counter;
  int turns = 1;
  bool allows_break = true;
  bool allows_continue = true;
  /// This label follows the loop, if a `goto` has asked for one.
  std::string exit_label;
};

/// A `Function` is one that is being written.
struct Function {
  /// A value is a local that never changes, or a counter.
  struct Value {
    Term term;
    bool is_used = false;
  };

  std::string name;
  Type result;
  /// These are the parameters, and the variables that are declared at the top of the body.
  std::vector<Object*> own;
  /// These pointers exist only in the loops around the current statement.
  std::vector<Object*> walkers;
  /// A sealed function gets no more parameters.
  bool is_sealed = false;
  std::string body;
  std::size_t depth = 1;
  std::vector<Loop> loops;
  /// These three hold what is in scope.
  std::vector<Value> values;
  std::vector<Term> recent_terms;
  std::vector<Term> recent_conditions;
};

using Body = std::function<void()>;

/// A `Draft` is one unit of a suite while it is written. Undefined arithmetic is fine, as the inputs that
/// meet it are dropped. Memory must be used soundly.
class Draft {
 public:
  Draft(std::string name, Policy weights, Random& source);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  Function& function() { return functions_.back(); }
  [[nodiscard]] bool is_in_helper() const { return functions_.size() > 1; }
  /// Returns how often the current statement runs at most, counting the loops of the callers.
  [[nodiscard]] int turns() const;
  /// One undefined turn spoils a whole call, so loops get more caution.
  [[nodiscard]] Arithmetic arithmetic() const;

  std::string file_scope_name();
  std::string local_name(char letter);
  /// Adds a type or a constant table at file scope, ahead of the variables.
  void declare(const std::string& declaration) { declarations_ += declaration + "\n"; }
  /// Adds a function ahead of the one that is being written.
  void define(const std::string& definition) { definitions_ += definition + "\n"; }

  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    function()
        .body.append(2 * function().depth, ' ')
        .append(fmt::format(format, std::forward<Arguments>(arguments)...))
        .append("\n");
  }
  /// Writes `head {`, the body, and `}` with the tail. What the body computes and does not use is stored.
  void block(std::string_view head, const Body& body, std::string_view tail = "");

  void begin_helper();
  /// Defines the current function, and returns it. It must have ended with a `return`.
  Function end_function(std::string_view specifiers);
  /// Returns the text of the unit, whose entry must have been ended.
  [[nodiscard]] std::string text() const;

  Random& random;
  Policy policy;
  std::deque<Object> objects;
  std::vector<Element> records;
  std::vector<Element> vectors;
  /// While this is not empty, terms use no other variables.
  std::vector<Term> only;
  /// This global is always zero, and keeps cold code from running.
  std::string never;
  int statements = 0;

 private:
  std::string name_;
  std::deque<Function> functions_;
  std::string declarations_;
  std::string definitions_;
  int names_ = 0;
};

}  // namespace emifuzz::mutators::c::generator
