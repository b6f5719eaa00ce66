#include "oracles/c/expect/explanation.h"

#include <algorithm>
#include <set>

#include "mutators/c/experiments/library_results.h"
#include "mutators/c/library.h"

namespace emifuzz::oracles::c {
namespace {

/// With these, both sides answer as an optimiser that knows nothing would.
constexpr std::string_view kWithoutInsight = R"c(#define __builtin_constant_p(value) 0
#define __builtin_object_size(pointer, kind) ((kind) < 2 ? (__SIZE_TYPE__)-1 : 0)
#define __builtin_dynamic_object_size __builtin_object_size
#line 1
)c";

Behaviour without_signs_of_nan(Behaviour behaviour) {
  for (const char* nan : {"-nan", "-NAN"})
    for (std::size_t at = 0; (at = behaviour.output.find(nan, at)) != std::string::npos;)
      behaviour.output.erase(at, 1);
  return behaviour;
}

class Experiments {
 public:
  Experiments(const Workbench& bench, const Project& project, const Words& flags,
              const Expectation& expectation, const Behaviour& actual)
      : bench_(bench),
        project_(project),
        flags_(flags),
        expectation_(expectation),
        parsed_(expectation.parsed),
        actual_(actual),
        seconds_(expectation.reference->run_seconds) {}

  [[nodiscard]] std::optional<Explanation> run() const {
    if (without_signs_of_nan(actual_) == without_signs_of_nan(expectation_.behaviour))
      return Explanation{"the result depends on the sign of a NaN"};
    for (const auto experiment :
         {&Experiments::by_hazard, &Experiments::by_flag, &Experiments::by_library, &Experiments::by_insight,
          &Experiments::by_shared_strings, &Experiments::by_unset_value, &Experiments::by_second_compiler})
      if (std::optional<Explanation> explanation = (this->*experiment)()) return explanation;
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool has(bool lang::Traits::* trait) const {
    return std::ranges::any_of(parsed_.programs, [&](const auto& program) { return program->traits.*trait; });
  }

  [[nodiscard]] bool is_waived(std::string_view name) const {
    return std::ranges::count(project_.waivers, name) != 0;
  }

  /// The functions that it calls and leaves to a library or to the compiler.
  [[nodiscard]] std::set<std::string> library_functions() const {
    std::set<std::string> names;
    for (const auto& program : parsed_.programs)
      for (const lang::Symbol& symbol : program->symbols)
        if (symbol.is_function && symbol.definition == lang::kNone) names.insert(symbol.name);
    return names;
  }

  [[nodiscard]] std::optional<Explanation> by_hazard() const {
    return find_hazard(parsed_, *expectation_.reference, lang::Hazard::Kind::undefined);
  }

  /// The freedoms of the compiler that this program could depend on, and that a flag takes away.
  [[nodiscard]] std::vector<Explanation> freedoms() const {
    std::vector<Explanation> found;
    const auto add = [&](bool applies, const char* reason, Words cure) {
      if (applies) found.push_back({.reason = reason, .cure = std::move(cure)});
    };
    add(has(&lang::Traits::may_break_aliasing), "the program may break the aliasing rules",
        {"-fno-strict-aliasing"});
    add(has(&lang::Traits::has_unchecked_arithmetic) || is_waived("signed-integer-overflow"),
        "arithmetic that no sanitizer checks may overflow", {"-fwrapv"});
    add(has(&lang::Traits::has_restrict), "the program may misuse restrict",
        {"-Drestrict=", "-D__restrict=", "-D__restrict__="});
    add(has(&lang::Traits::has_floating_point), "the result depends on floating-point contraction",
        {"-ffp-contract=off"});
    add(is_waived("null") || is_waived("nonnull-attribute") || is_waived("returns-nonnull-attribute") ||
            is_waived("pointer-overflow"),
        "the result depends on a pointer whose report is waived",
        {"-fno-delete-null-pointer-checks", "-fno-strict-overflow"});
    add(is_waived("alignment"), "the result depends on a pointer whose report is waived",
        {"-fno-tree-vectorize", "-fno-tree-slp-vectorize"});
    add(is_waived("array-bounds") && bench_.setup.compiler.family() == cc::Family::gcc,
        "the result depends on a subscript whose report is waived", {"-fno-aggressive-loop-optimizations"});
    Words unfolded;
    for (const std::string& name : library_functions())
      if (lang::is_inexact(name)) unfolded.push_back("-fno-builtin-" + name);
    add(!unfolded.empty(), "the result depends on the last digits of a maths function", unfolded);
    return found;
  }

  [[nodiscard]] bool is_cured_by(const Words& cure) const {
    const Execution cured = bench_.execute(project_, {.flags = concatenate(flags_, cure)}, seconds_);
    if (!cured.build.ok()) return false;
    if (cured.behaviour == expectation_.behaviour) return true;
    // The compiler's own unoptimised build has that freedom too.
    return expectation_.is_own && cured.behaviour != actual_ &&
           cured.behaviour ==
               bench_.execute(project_, {.flags = concatenate(concatenate(flags_, cure), {"-O0"})}, seconds_)
                   .behaviour;
  }

  [[nodiscard]] std::optional<Explanation> by_flag() const {
    const std::vector<Explanation> all = freedoms();
    Words cures;
    for (const Explanation& freedom : all) cures = concatenate(std::move(cures), freedom.cure);
    // Each try builds every file anew, so the usual answer should take only one.
    if (all.empty() || !is_cured_by(cures)) return std::nullopt;
    for (const Explanation& freedom : all)
      if (all.size() == 1 || is_cured_by(freedom.cure)) return freedom;
    return Explanation{.reason = all.front().reason, .cure = cures};
  }

  /// Whether the two sides agree on a program that leaves less open.
  [[nodiscard]] bool agree_on(const Project& changed) const {
    const Execution execution = bench_.execute(changed, {.flags = flags_}, seconds_);
    // A compiler without GNU C cannot take part, so the question stays open.
    if (!execution.build.ok()) return true;
    if (expectation_.is_own)
      return execution.behaviour ==
             bench_.execute(changed, {.flags = concatenate(flags_, {"-O0"})}, seconds_).behaviour;
    return execution.behaviour == run_unsanitized(bench_, changed, seconds_).value_or(execution.behaviour);
  }

  [[nodiscard]] std::optional<Explanation> by_library() const {
    Project changed = parsed_.project;
    for (std::size_t index = 0; index < changed.sources.size(); ++index) {
      const lang::Program& program = *parsed_.programs[index];
      changed.sources[index].text = lang::Rewritten(program, lang::keep_to_promises(program)).text();
    }
    if (changed == parsed_.project || !agree_on(changed)) return std::nullopt;
    return Explanation{"the result depends on a value of which the library fixes only the sign"};
  }

  [[nodiscard]] std::optional<Explanation> by_insight() const {
    Project changed = parsed_.project;
    for (std::size_t index = 0; index < changed.sources.size(); ++index)
      if (std::ranges::any_of(parsed_.programs[index]->symbols, [](const lang::Symbol& symbol) {
            return symbol.name == "__builtin_constant_p" || symbol.name.ends_with("_object_size");
          }))
        changed.sources[index].text.insert(0, kWithoutInsight);
    if (changed == parsed_.project || !agree_on(changed)) return std::nullopt;
    return Explanation{"the result depends on what the optimiser knows"};
  }

  /// One build gives every literal storage of its own, and in the other the linker overlaps all that it can.
  [[nodiscard]] std::optional<Explanation> by_shared_strings() const {
    if (!has(&lang::Traits::compares_strings_by_address)) return std::nullopt;
    const auto apart = run_unsanitized(bench_, parsed_.project, seconds_, {"-fwritable-strings"});
    const auto shared = run_unsanitized(bench_, parsed_.project, seconds_, {"-Wl,-O2"});
    if (apart == shared) return std::nullopt;
    // A compiler may share only some of them, so it is also asked to keep them apart.
    const char* flag =
        bench_.setup.compiler.family() == cc::Family::gcc ? "-fno-merge-constants" : "-fwritable-strings";
    if (actual_ != apart && actual_ != shared) {
      const Behaviour unshared =
          bench_.execute(project_, {.flags = concatenate(flags_, {flag})}, seconds_).behaviour;
      if (unshared != apart && unshared != expectation_.behaviour) return std::nullopt;
    }
    return Explanation{"the result depends on whether string literals share storage"};
  }

  [[nodiscard]] std::optional<Explanation> by_unset_value() const {
    if (expectation_.reference->was_checked_for_unset_values ||
        run_unsanitized(bench_, parsed_.project, seconds_, {"-ftrivial-auto-var-init=zero"}) ==
            run_unsanitized(bench_, parsed_.project, seconds_, {"-ftrivial-auto-var-init=pattern"}))
      return std::nullopt;
    return Explanation{"the result depends on a variable that is not set"};
  }

  /// It is far likelier that a program leaves its result open than that unrelated compilers both go wrong on
  /// it.
  [[nodiscard]] std::optional<Explanation> by_second_compiler() const {
    const cc::Family family = bench_.setup.compiler.family();
    const auto disagrees = [&](const auto& run_at) {
      const std::optional<Behaviour> plain = run_at("-O0");
      const std::optional<Behaviour> optimised = run_at("-O2");
      return plain && optimised && (*plain == actual_ || *plain != *optimised);
    };
    const auto clang = [&](const char* level) {
      return run_unsanitized(bench_, parsed_.project, seconds_, {level});
    };
    const auto gcc = [&](const char* level) -> std::optional<Behaviour> {
      const cc::Compiler* compiler = bench_.setup.gcc(bench_.sandbox);
      const cc::Job job{.flags = concatenate(bench_.setup.dialect, {level, "-ffp-contract=off"})};
      if (compiler == nullptr || !bench_.build_with(*compiler, parsed_.project, job).ok())
        return std::nullopt;
      return bench_.run_here(parsed_.project, seconds_);
    };
    if ((family != cc::Family::clang && disagrees(clang)) || (family != cc::Family::gcc && disagrees(gcc)))
      return Explanation{"a second compiler does not give the reference's result either"};
    return std::nullopt;
  }

  const Workbench& bench_;
  const Project& project_;
  const Words& flags_;
  const Expectation& expectation_;
  const ParsedProject& parsed_;
  const Behaviour& actual_;
  double seconds_;
};

}  // namespace

std::optional<Explanation> explain(const Workbench& bench, const Project& project, const Words& flags,
                                   const Expectation& expectation, const Behaviour& actual) {
  return Experiments(bench, project, flags, expectation, actual).run();
}

}  // namespace emifuzz::oracles::c
