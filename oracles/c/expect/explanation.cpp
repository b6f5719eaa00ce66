#include <algorithm>
#include <initializer_list>
#include <set>

#include <fmt/format.h>

#include "mutators/c/analysis/library.h"
#include "mutators/c/experiments/experiments.h"
#include "oracles/c/expect/expectation.h"

namespace emifuzz::oracles::c {
namespace {

/// With these, both sides answer as an optimiser that knows nothing would.
constexpr std::string_view kFixedOptimiserQueries = R"c(#define __builtin_constant_p(value) 0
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
  Experiments(const Executor& executor, const Project& project, const Words& flags,
              const Expectation& expectation, const Behaviour& actual)
      : executor_(executor), project_(project), flags_(flags), expectation_(expectation), actual_(actual) {}

  [[nodiscard]] std::optional<Explanation> run() const {
    if (without_signs_of_nan(actual_) == without_signs_of_nan(expectation_.behaviour))
      return Explanation{"the result depends on the sign of a NaN"};
    for (const auto experiment :
         {&Experiments::by_hazard, &Experiments::by_machine, &Experiments::by_flag, &Experiments::by_library,
          &Experiments::by_optimiser_query, &Experiments::by_shared_strings, &Experiments::by_unset_value,
          &Experiments::by_pointer, &Experiments::by_option, &Experiments::by_second_compiler})
      if (std::optional<Explanation> explanation = (this->*experiment)()) return explanation;
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool uses(std::string_view name) const {
    return std::ranges::any_of(parsed_.programs, [&](const auto& program) {
      return std::ranges::count(program->symbols, name, &lang::Symbol::name) != 0;
    });
  }

  [[nodiscard]] bool mentions_any(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(project_.sources, [&](const lang::Source& source) {
      return std::ranges::any_of(words, [&](std::string_view word) { return mentions(source.text, word); });
    });
  }

  [[nodiscard]] Execution execute(const Project& project, const Words& more_flags = {}) const {
    return executor_.execute(project, {.flags = concatenate(flags_, more_flags)}, seconds_);
  }
  [[nodiscard]] std::optional<Behaviour> run_clang(const std::string& flag) const {
    return run_unsanitized(executor_, parsed_.project, seconds_, {flag});
  }
  [[nodiscard]] bool is_waived(std::string_view name) const { return is_among(name, project_.waivers); }

  /// Returns the library's maths functions that it calls, but for those whose result the standard fixes.
  [[nodiscard]] std::set<std::string> inexact_functions() const {
    std::set<std::string> names;
    for (const auto& program : parsed_.programs)
      for (const lang::Symbol& symbol : program->symbols)
        if (symbol.is_function && symbol.definition == lang::kNone &&
            (lang::is_inexact(symbol.name) ||
             (symbol.is_from_library && symbol.type.category == lang::TypeClass::floating &&
              !lang::is_exact(symbol.name))))
          names.insert(symbol.name);
    return names;
  }

  /// Tells whether a compiler of the other family takes the option, and still gives the expected result.
  [[nodiscard]] bool is_harmless_elsewhere(const Words& option) const {
    const Setup& setup = executor_.setup;
    const cc::Compiler* other =
        setup.compiler.family() == cc::Family::clang ? setup.gcc(executor_.sandbox) : &setup.clang;
    if (other == nullptr || !cc::are_usable({option}, *other, cc::Machine(), executor_.sandbox).front())
      return false;
    const Words lenient = other == &setup.clang ? cc::lenient_flags() : Words{};
    const cc::Job job{.flags = concatenate(concatenate(lenient, setup.dialect), option)};
    return executor_.build_with(*other, project_, job).ok() &&
           executor_.run_here(project_, seconds_) == expectation_.behaviour;
  }

  /// The probe of the flags knows the usual conventions only. Whatever else an option changes about a
  /// program's meaning, it does so without optimisation too. Those that choose instructions or steer LLVM
  /// change no meaning.
  [[nodiscard]] std::optional<Explanation> by_option() const {
    const cc::Compiler& compiler = executor_.setup.compiler;
    const auto run_unoptimised = [&](const cc::Compiler& driver,
                                     const Words& flags) -> std::optional<Behaviour> {
      Words plain = concatenate(flags, {"-O0"});
      std::erase(plain, cc::kProfileUse);
      if (!executor_.build_with(driver, project_, {.flags = plain}).ok()) return std::nullopt;
      return executor_.run(project_, seconds_);
    };
    std::vector<Words> options = cc::options_in(concatenate(compiler.command(), flags_));
    std::erase_if(options, [&](const Words& option) {
      const std::string& name = option.front();
      return !(name.starts_with('-') || name.starts_with('@')) || name.starts_with("-O") ||
             name == "-mllvm" || !cc::instruction_flags_of(option).empty() || cc::is_listed_flag(name) ||
             is_among(option, cc::options_in(executor_.setup.dialect));
    });
    if (options.empty() || run_unoptimised(compiler, flags_) != actual_) return std::nullopt;
    std::vector<Words> dropped;
    for (const Words& option : options) {
      dropped.push_back(option);
      if (run_unoptimised(compiler.without(dropped), cc::without_options(flags_, dropped)) !=
          expectation_.behaviour)
        continue;
      if (is_harmless_elsewhere(option)) break;
      return Explanation{
          fmt::format("{} changes what the program does, even without optimisation", shell_line(option))};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Explanation> by_hazard() const {
    return find_hazard(parsed_, *expectation_.reference, lang::Hazard::Kind::undefined);
  }

  [[nodiscard]] std::optional<Explanation> by_machine() const {
    return find_machine_dependence(executor_, parsed_.project, expectation_.behaviour, seconds_);
  }

  /// Returns the freedoms of the compiler that this program could depend on, and that a flag takes away.
  [[nodiscard]] std::vector<Explanation> causes_with_a_fix() const {
    std::vector<Explanation> found;
    const auto add = [&](bool applies, const char* reason, Words fix) {
      if (applies) found.push_back({.reason = reason, .fix = std::move(fix)});
    };
    add(parsed_.has(&lang::Traits::may_break_aliasing), "the program may break the aliasing rules",
        {"-fno-strict-aliasing"});
    add(parsed_.has(&lang::Traits::has_unchecked_arithmetic) || is_waived("signed-integer-overflow"),
        "arithmetic that no sanitizer checks may overflow", {"-fwrapv"});
    add(parsed_.has(&lang::Traits::has_restrict), "the program may misuse restrict",
        {"-Drestrict=", "-D__restrict=", "-D__restrict__="});
    add(parsed_.has(&lang::Traits::has_floating_point), kContraction, {std::string(cc::kNoContraction)});
    // AVX brings fused arithmetic, which a pragma may ask for whatever the flags say, and registers in which
    // code that was built without it does not look for its arguments.
    const bool may_have_avx = executor_.setup.machine.architecture == cc::architecture_named("x86_64") &&
                              !cc::instruction_flags_of(flags_).empty();
    add(may_have_avx && parsed_.has(&lang::Traits::has_floating_point) &&
            mentions_any({"FP_CONTRACT", "clang fp", "fp-contract"}),
        kContraction, {"-mno-avx"});
    add(may_have_avx && !(project_.objects.empty() && project_.link_flags.empty()) &&
            mentions_any({"vector_size", "ext_vector_type", "__m256", "__m512"}),
        "the result depends on how vectors are passed to code that was built before", {"-mno-avx"});
    add(parsed_.has(&lang::Traits::has_floating_point) && uses("__errno_location"),
        "the result depends on whether a maths function sets errno", {"-fmath-errno"});
    add(is_among("-fmerge-all-constants", concatenate(executor_.setup.compiler.command(), flags_)),
        "the result depends on whether constants share storage", {"-fno-merge-all-constants"});
    add(is_waived("null") || is_waived("nonnull-attribute") || is_waived("returns-nonnull-attribute") ||
            is_waived("pointer-overflow"),
        "the result depends on a pointer whose report is waived",
        {"-fno-delete-null-pointer-checks", "-fno-strict-overflow"});
    add(is_waived("alignment"), "the result depends on a pointer whose report is waived",
        {"-fno-tree-vectorize", "-fno-tree-slp-vectorize"});
    add(is_waived("array-bounds") && executor_.setup.compiler.family() == cc::Family::gcc,
        "the result depends on a subscript whose report is waived", {"-fno-aggressive-loop-optimizations"});
    Words unfolded;
    for (const std::string& name : inexact_functions()) unfolded.push_back("-fno-builtin-" + name);
    add(!unfolded.empty(), "the result depends on the last digits of a maths function", unfolded);
    return found;
  }

  [[nodiscard]] bool is_fixed_by(const Words& fix) const {
    const Execution fixed = execute(project_, fix);
    if (!fixed.build.ok()) return false;
    if (fixed.behaviour == expectation_.behaviour) return true;
    // The compiler's own unoptimised build has that cause too.
    return expectation_.is_own && fixed.behaviour != actual_ &&
           fixed.behaviour == execute(project_, concatenate(fix, {"-O0"})).behaviour;
  }

  [[nodiscard]] std::optional<Explanation> by_flag() const {
    const std::vector<Explanation> all = causes_with_a_fix();
    Words fixes;
    for (const Explanation& cause : all) fixes = concatenate(std::move(fixes), cause.fix);
    // Each try builds every file anew, so the usual answer should take only one.
    if (all.empty() || !is_fixed_by(fixes)) return std::nullopt;
    for (const Explanation& cause : all)
      if (all.size() == 1 || is_fixed_by(cause.fix)) return cause;
    return Explanation{.reason = all.front().reason, .fix = fixes};
  }

  /// Tells whether the two sides agree on a program that leaves less open.
  [[nodiscard]] bool agree_on(const Project& changed) const {
    const Execution execution = execute(changed);
    // A compiler without GNU C cannot take part, so the question stays open.
    if (!execution.build.ok()) return true;
    if (expectation_.is_own) return execution.behaviour == execute(changed, {"-O0"}).behaviour;
    return execution.behaviour == run_unsanitized(executor_, changed, seconds_).value_or(execution.behaviour);
  }

  [[nodiscard]] std::optional<Explanation> by_library() const {
    const Project changed = parsed_.rewritten_by(lang::keep_to_guarantees);
    if (changed == parsed_.project || !agree_on(changed)) return std::nullopt;
    return Explanation{"the result depends on a value of which the library fixes only the sign"};
  }

  [[nodiscard]] std::optional<Explanation> by_optimiser_query() const {
    Project changed = parsed_.project;
    for (std::size_t index = 0; index < changed.sources.size(); ++index)
      if (std::ranges::any_of(parsed_.programs[index]->symbols, [](const lang::Symbol& symbol) {
            return symbol.name == "__builtin_constant_p" || symbol.name.ends_with("_object_size");
          }))
        changed.sources[index].text.insert(0, kFixedOptimiserQueries);
    if (changed == parsed_.project || !agree_on(changed)) return std::nullopt;
    return Explanation{"the result depends on what the optimiser knows"};
  }

  /// One build gives every literal storage of its own, and in the other the linker overlaps all that it can.
  [[nodiscard]] std::optional<Explanation> by_shared_strings() const {
    if (!parsed_.has(&lang::Traits::compares_strings_by_address)) return std::nullopt;
    const auto apart = run_clang("-fwritable-strings");
    const auto shared = run_clang("-Wl,-O2");
    if (apart == shared) return std::nullopt;
    // A compiler may share only some of them, so it is also asked to keep them apart.
    const char* flag =
        executor_.setup.compiler.family() == cc::Family::gcc ? "-fno-merge-constants" : "-fwritable-strings";
    if (actual_ != apart && actual_ != shared) {
      const Behaviour unshared = execute(project_, {flag}).behaviour;
      if (unshared != apart && unshared != expectation_.behaviour) return std::nullopt;
    }
    return Explanation{"the result depends on whether string literals share storage"};
  }

  [[nodiscard]] std::optional<Explanation> by_unset_value() const {
    if (expectation_.reference->was_checked_for_unset_values ||
        run_clang("-ftrivial-auto-var-init=zero") == run_clang("-ftrivial-auto-var-init=pattern"))
      return std::nullopt;
    return Explanation{"the result depends on a variable that is not set"};
  }

  [[nodiscard]] std::optional<Explanation> by_pointer() const {
    return find_pointer_misuse(executor_, parsed_, seconds_);
  }

  /// It is far likelier that a program leaves its result open than that unrelated compilers both go wrong on
  /// it.
  [[nodiscard]] std::optional<Explanation> by_second_compiler() const {
    const cc::Family family = executor_.setup.compiler.family();
    const auto disagrees = [&](const auto& run_at) {
      const std::optional<Behaviour> plain = run_at("-O0");
      const std::optional<Behaviour> optimised = run_at("-O2");
      return plain && optimised && (*plain == actual_ || *plain != *optimised);
    };
    // A freedom that the flags have taken from the compiler under test must not serve the second one.
    const Words meaning = concatenate(cc::preprocessor_flags_of(flags_), cc::language_flags_of(flags_));
    const auto clang = [&](const char* level) {
      return run_unsanitized(executor_, parsed_.project, seconds_, concatenate(meaning, {level}));
    };
    const auto gcc = [&](const char* level) -> std::optional<Behaviour> {
      const cc::Compiler* compiler = executor_.setup.gcc(executor_.sandbox);
      const cc::Job job{
          .flags = concatenate(concatenate(executor_.setup.dialect, meaning), {level, "-ffp-contract=off"})};
      if (compiler == nullptr || !executor_.build_with(*compiler, parsed_.project, job).ok())
        return std::nullopt;
      return executor_.run_here(parsed_.project, seconds_);
    };
    if ((family != cc::Family::clang && disagrees(clang)) || (family != cc::Family::gcc && disagrees(gcc)))
      return Explanation{"a second compiler does not give the reference's result either"};
    return std::nullopt;
  }

  const Executor& executor_;
  const Project& project_;
  const Words& flags_;
  const Expectation& expectation_;
  const ParsedProject& parsed_ = expectation_.parsed;
  const Behaviour& actual_;
  double seconds_ = expectation_.reference->run_seconds;
};

}  // namespace

std::optional<Explanation> explain(const Executor& executor, const Project& project, const Words& flags,
                                   const Expectation& expectation, const Behaviour& actual) {
  return Experiments(executor, project, flags, expectation, actual).run();
}

}  // namespace emifuzz::oracles::c
