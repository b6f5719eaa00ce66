#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

/// A `Side` is one source of a program, as it is to be compiled. Without steps it is unchanged.
struct Side {
  std::vector<Step> steps;
  std::string text;
  /// A variant of a variant has the text that its steps apply to, and all the mutators that led there.
  std::string parent;
  std::string lineage;
  std::size_t source = 0;

  /// Returns the names of its mutators, joined by "+".
  [[nodiscard]] std::string label() const;
  /// Returns the mutator of the first step, or `kReferenceRelation`.
  [[nodiscard]] std::string_view relation() const { return relation_of(steps); }
  static std::string_view relation_of(const std::vector<Step>& steps);
  /// Returns the whole program, with this side as its first source.
  [[nodiscard]] Project within(const Project& project) const {
    return project.with_first(source).with_text(text);
  }
};

using Mutators = std::span<const lang::Mutator* const>;

/// Returns the steps of a variant of `functions`, from one of `mutators` drawn by weight, or none if none
/// applies.
std::vector<Step> draw_variant(const Setup& setup, Mutators mutators, const lang::Facts& facts,
                               const std::vector<NodeId>& functions, mutators::Random& random);

/// Derives distinct variants of a program, each of which changes one of its sources. Every source that ran
/// gets some, and one in which more ran gets more.
class VariantGenerator {
 public:
  /// `profiles` go by source, and a source past their end is left alone. With `chain_after`, so many variants
  /// come before the first that is mutated again. All arguments must outlive the generator.
  VariantGenerator(const Executor& executor, const ParsedProject& parsed,
                   const std::vector<Profile>& profiles, mutators::Random& random,
                   std::optional<std::size_t> chain_after);
  VariantGenerator(const VariantGenerator&) = delete;
  VariantGenerator& operator=(const VariantGenerator&) = delete;
  ~VariantGenerator();

  /// Returns up to `count` more. Given room, it prunes dead statements one by one and tries each mutator.
  std::vector<Side> next(std::size_t count);

 private:
  class SourceVariants;

  mutators::Random& random_;
  Program donor_;
  std::vector<std::unique_ptr<SourceVariants>> sources_;
  std::size_t turns_ = 0;
};

/// Returns variants of the first source alone, none of them mutated twice.
std::vector<Side> near_variants(const Executor& executor, const ParsedProject& parsed, const Profile& profile,
                                std::size_t count);

std::vector<std::string> lines_of(const std::vector<Step>& steps);
/// A line that is no step is left out.
std::vector<Step> steps_of(const std::vector<std::string>& lines);

}  // namespace emifuzz::oracles::c
