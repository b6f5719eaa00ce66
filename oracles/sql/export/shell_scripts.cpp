#include <stdexcept>

#include <fmt/format.h>

#include "mutators/sql/syntax/tree.h"
#include "oracles/markdown.h"
#include "oracles/sql/engine_kind.h"
#include "oracles/sql/export/exports.h"
#include "targets/process/words.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::string_view kShellTest = R"sh(#!/usr/bin/env bash
# {title}
#
# Exits with 0 if {engine_kind} gets this right, 1 if not, and 125 if it cannot run the queries.
# Found by emifuzz on {engine_kind} {version}.
set -u
export LC_ALL=C
work=$(mktemp -d) || exit 125
trap 'rm -rf "$work"' EXIT

{runner}
(ulimit -S -c 0 -t 10; run) >"$work/out" 2>"$work/errors" <<'{end}'
{script}{end}
status=$?
cat "$work/errors" >&2
if ((status > 128)) || grep -qE '{faults}' "$work/errors"; then exit 1; fi
[[ -s $work/out ]] || exit 125
! grep -qE '{refusals}' "$work/errors" || exit 125

rows() {{ awk -v wanted="-- $1" '/^-- (set-up|source|follow-up)$/ {{ side = $0; next }} side == wanted' "$work/out"; }}
printf 'source:\n%s\nfollow-up:\n%s\n' "$(rows source)" "$(rows follow-up)"
{comparison}
)sh";

constexpr std::string_view kInterestingnessTest = R"sh(#!/usr/bin/env bash
# Exits with 0 while repro.sql, in the current folder, shows a bug:
#
#   cvise --not-c ./interesting.sh repro.sql
#
# The comments that state a relation are left out, as cutting a side would break it for good reason. emifuzz
# derives the follow-ups again. EMIFUZZ names the program, and RELEASE another release.
set -u
release={release}
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT

grep -av -e '^[[:space:]]*-- ' repro.sql >"$work/case.sql"
! grep -aq -e '-- expect:' "$work/case.sql" || exit 1
"${{EMIFUZZ:-emifuzz}}" check {target} {option} "${{RELEASE:-$release}}" "$work/case.sql" >/dev/null 2>&1
(($? == 1))
)sh";

std::string_view comparison_for(Expectation expect) {
  switch (expect) {
    case Expectation::equal: return "cmp -s <(rows source | sort) <(rows follow-up | sort)";
    case Expectation::same_set: return "cmp -s <(rows source | sort -u) <(rows follow-up | sort -u)";
    case Expectation::same_order: return "cmp -s <(rows source) <(rows follow-up)";
    case Expectation::reversed: return "cmp -s <(rows source) <(rows follow-up | tac)";
    case Expectation::subset: return "[[ -z $(comm -13 <(rows source | sort) <(rows follow-up | sort)) ]]";
    case Expectation::superset: return "[[ -z $(comm -23 <(rows source | sort) <(rows follow-up | sort)) ]]";
    case Expectation::disjoint: return "[[ -z $(comm -12 <(rows source | sort) <(rows follow-up | sort)) ]]";
    case Expectation::same_count: return "(($(rows source | wc -l) == $(rows follow-up | wc -l)))";
    case Expectation::count: return "[[ $(rows source | wc -l) == \"$(rows follow-up)\" ]]";
    case Expectation::count_at_most: return "(($(rows source | wc -l) >= $(rows follow-up | wc -l)))";
    case Expectation::estimate_at_most:
    case Expectation::same_on_baseline:
    case Expectation::similar_time:
    case Expectation::close:
    case Expectation::sums_to:
    case Expectation::same_distribution:
      throw std::invalid_argument(fmt::format("a shell test cannot judge '{}'", name_of(expect)));
    case Expectation::runs: break;
  }
  return "exit 0";
}

}  // namespace

std::string shell_test(const BugReport& bug) {
  const Script script = script_in(bug);
  const EngineKind& engine_kind = engine_kind_named(bug.target.name);
  const Shell& shell = engine_kind.shell;
  std::string commands;
  for (const Script::Section& section : script.sections) {
    if (!section.commands.empty())
      commands += fmt::format(fmt::runtime(shell.echo), marker_of(section.role)) + "\n" + print(section);
  }
  std::string end = "SQL";
  while (mutators::sql::mentions(commands, end)) end += '_';
  return fmt::format(kShellTest, fmt::arg("title", one_line(bug.diagnosis.title)),
                     fmt::arg("version", one_line(bug.target.version)), fmt::arg("end", end),
                     fmt::arg("engine_kind", engine_kind.title), fmt::arg("runner", shell.runner),
                     fmt::arg("faults", shell.faults), fmt::arg("refusals", shell.refusals),
                     fmt::arg("script", commands), fmt::arg("comparison", comparison_for(script.expect)));
}

std::string interestingness_test(const BugReport& bug) {
  const EngineKind& engine_kind = engine_kind_named(bug.target.name);
  return fmt::format(kInterestingnessTest, fmt::arg("target", engine_kind.traits.language.name),
                     fmt::arg("option", engine_kind.options.front()->name),
                     fmt::arg("release", targets::process::shell_line({bug.target.location})));
}

}  // namespace emifuzz::oracles::sql
