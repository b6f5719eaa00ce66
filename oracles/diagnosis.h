#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::oracles {

/// A basic block of the target that a failing case runs. It weighs more the fewer other cases run it.
struct WeightedBlock {
  std::uint32_t address = 0;
  std::uint8_t weight = 0;
};

/// Holds the evidence by which the failures of one bug are told from those of others.
struct Clues {
  /// The symptom says how the sides differ, or quotes the target's error. It may be empty.
  std::string symptom;
  /// Each of these switches, flags or passes cures the failure when it alone is off. They are sorted.
  std::vector<std::string> cures;
  /// A crash has its top functions here if they identify its bug, or else its assertion without line numbers.
  std::vector<std::string> stack;
  /// This is the `FailureDiagnoser::binary` in which the blocks lie.
  std::string binary;
  /// The blocks are in the order of their addresses.
  std::vector<WeightedBlock> blocks;
};

/// A fact is what one experiment on a failure has shown, for its report.
struct Fact {
  /// The topic is one of those below.
  std::string topic;
  std::string text;
  std::string code;
};

namespace topic {
/// The text is "source" or "follow-up", and the code holds the rows that this side should return.
inline constexpr std::string_view kWrongSide = "wrong-side";
/// The text says what else gives the right result, and the code, if any, shows it.
inline constexpr std::string_view kWitness = "witness";
/// The text names an optimisation, and the code switches it off.
inline constexpr std::string_view kCure = "cure";
/// The text is a flag under which the failure stays, or goes.
inline constexpr std::string_view kFailsAt = "fails-at";
inline constexpr std::string_view kPassesAt = "passes-at";
/// The code says how the target was built.
inline constexpr std::string_view kConfiguration = "configuration";
/// The code is what the target printed as it crashed.
inline constexpr std::string_view kLog = "log";
/// The code is the compiler's intermediate form before the blamed pass, or is empty if that is too long. The
/// text runs that pass on it.
inline constexpr std::string_view kIr = "ir";
}  // namespace topic

/// Says why a reduced failure happens. Failures of one kind with equal `blame` and `shape` are one bucket.
struct Diagnosis {
  /// The blame is the flag, pass or index that the bug needs, or is empty if none was found.
  std::string blame;
  /// These are sorted traits of the case. A crash has its assertion or top frames here.
  std::vector<std::string> shape;
  /// The title is one line, for lists and reports.
  std::string title;
  /// The case comes from these families, as `mutators::Emphasis` names them.
  std::vector<std::string> origins;
  /// The blocks are left out, as they cost more than all else.
  Clues clues;
  std::vector<Fact> facts;

  void note(std::string_view topic, std::string text, std::string code = "") {
    facts.push_back({std::string(topic), std::move(text), std::move(code)});
  }
  [[nodiscard]] std::vector<Fact> facts_on(std::string_view topic) const {
    std::vector<Fact> found = facts;
    std::erase_if(found, [&](const Fact& fact) { return fact.topic != topic; });
    return found;
  }
};

}  // namespace emifuzz::oracles
