#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "corpus/finding_store.h"
#include "fuzzer/cli/options.h"
#include "fuzzer/report/json.h"
#include "fuzzer/report/terminal/console.h"
#include "fuzzer/report/text.h"
#include "fuzzer/triage/trust.h"
#include "oracles/system.h"

namespace emifuzz::fuzzer::cli {

enum class ExitStatus : std::uint8_t {
  nothing_found = 0,
  found = 1,
  /// The usage was bad, or the input unusable.
  unusable = 2,
  /// emifuzz or its environment failed.
  broken = 3,
  /// `git bisect run` takes this status for "cannot tell".
  skip = 125,
};

/// Every command is given a context. Bad input makes its functions throw `corpus::BadInput`.
struct Context {
  /// This strength applies where only the model is named.
  static constexpr unsigned kUsualStrength = 2;

  const Options& options;
  const std::vector<oracles::System>& systems;
  report::Console& console;

  [[nodiscard]] const oracles::System& system_named(std::string_view name) const;
  /// Returns the system that `--target` names, or else the first whose cases have this file's extension.
  [[nodiscard]] const oracles::System& system_of_file(const corpus::Path& path) const;
  /// Returns the options with this role that the command line gives, whichever system declares them.
  [[nodiscard]] std::vector<const oracles::Option*> given(oracles::Option::Role role) const;
  /// Returns false if a release or a server is named, but not by an option of this system.
  [[nodiscard]] bool is_meant(const oracles::System& system) const;
  /// `strength` stands unless the command line asks for another.
  [[nodiscard]] oracles::DomainOptions domain_options(const oracles::System& system,
                                                      unsigned strength = 0) const;
  [[nodiscard]] unsigned jobs() const;

  /// `name` is a finding's folder, a file in it, or the start of its id or its group's below `--out`. A group
  /// stands for its smallest finding.
  [[nodiscard]] corpus::StoredFinding find_finding(const std::string& name) const;

  /// Returns why `name` may not be run, or an empty text if it has no such actions or the user trusts it.
  [[nodiscard]] std::string refusal(const std::string& name, const triage::Actions& untrusted) const;
  /// Throws that refusal.
  void require_trust(const std::string& name, const triage::Actions& untrusted) const;

  template <typename Result>
  void print(const Result& result) const {
    write(options.json ? report::to_json(result) : report::to_text(result),
          /*is_file=*/std::is_same_v<Result, report::Files>);
  }

 private:
  /// All results pass through here, and are made printable. Only a file on its way to be saved stays exact.
  void write(const std::string& text, bool is_file) const;
};

oracles::Case read_case(const corpus::Path& path);
/// Returns whether `name` is a case by itself, and neither a finding nor a folder of them.
bool is_plain_file(const std::string& name);
/// Applies `Option::normalise`.
std::string normalised(const oracles::Option& option, const std::string& value);

}  // namespace emifuzz::fuzzer::cli
