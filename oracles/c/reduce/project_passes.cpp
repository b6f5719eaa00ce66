#include <algorithm>
#include <map>

#include "mutators/c/frontend/preprocessed.h"
#include "mutators/c/reduction/candidates.h"
#include "mutators/c/reduction/linking.h"
#include "mutators/c/reduction/tidy.h"
#include "oracles/c/expect/expectation.h"
#include "oracles/c/reduce/passes.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

/// Each try at a file's lines costs a build, and a file that is no text has no lines to spare.
constexpr std::size_t kMostChunksOfInput = 200;
/// This is enough to find the one or two dead statements that a bug needs. Later passes deal with more.
constexpr std::size_t kMostTriesOnDeadCode = 24;

template <typename Item>
void drop_items(Reduction& reduction, std::vector<Item> Project::* list) {
  minimise(reduction.current().*list, reduction.options().should_stop, [&](const std::vector<Item>& fewer) {
    Project project = reduction.current();
    project.*list = fewer;
    return !project.sources.empty() && reduction.try_project(std::move(project));
  });
}

/// `bytes_in` picks one input of a project.
void drop_lines(Reduction& reduction, const std::function<std::string&(Project&)>& bytes_in) {
  for (std::size_t chunks = kMostChunksOfInput, before = SIZE_MAX; chunks == kMostChunksOfInput;) {
    Project project = reduction.current();
    const std::string bytes = std::exchange(bytes_in(project), {});
    if (bytes.size() >= std::exchange(before, bytes.size())) return;
    const std::size_t lines = 1 + std::ranges::count(bytes, '\n');
    chunks = std::min(lines, kMostChunksOfInput);
    std::vector<std::string> parts(chunks);
    std::size_t line = 0;
    for (const char letter : bytes) parts[(letter == '\n' ? line++ : line) * chunks / lines] += letter;
    std::erase(parts, "");
    minimise(parts, reduction.options().should_stop, [&](const std::vector<std::string>& fewer) {
      std::string& input = bytes_in(project);
      input.clear();
      for (const std::string& part : fewer) input += part;
      return reduction.try_project(project);
    });
  }
}

std::optional<std::string> with_macros_expanded(const Executor& executor, const lang::Source& source) {
  const auto code = executor.preprocess_reference(source, {"-P", "-fkeep-system-includes"});
  if (!code || !mentions(*code, "#include")) return code;
  return lang::feature_macros(source.text, executor.preprocess_reference(source, {"-dM"}).value_or("")) +
         *code;
}

bool has_macros(const std::string& text) {
  return std::ranges::any_of(lang::directives_in(lang::tokenize(text)), [](const lang::Directive& directive) {
    return directive.name == "define" || directive.name.starts_with("if");
  });
}

/// Returns the forms of one source that are easier to cut, the best first.
std::vector<std::string> plainer_forms(const Reduction& reduction, const lang::Source& source) {
  const Executor& executor = reduction.executor();
  const Words& flags = reduction.best().flags;
  std::vector<std::string> forms;
  const auto add = [&](const std::optional<std::string>& form) {
    if (!form) return;
    for (const std::string& text : {lang::without_common_headers(*form), *form})
      if (!is_among(text, forms)) forms.push_back(text);
  };
  if (has_macros(source.text)) {
    const lang::Source as_target_reads =
        with_target_macros(executor, {.sources = {source}}, flags).sources.front();
    add(with_macros_expanded(executor, as_target_reads));
    if (as_target_reads != source) add(with_macros_expanded(executor, source));
    if (reduction.current().is_compile_only)
      add(executor.setup.compiler.preprocess(executor.sandbox, source.text,
                                             concatenate(concatenate(flags, source.flags), {"-P"})));
  }
  add(lang::without_line_markers(source.text));
  return forms;
}

std::vector<const Program*> trees_of(const ParsedProject& parsed) {
  std::vector<const Program*> trees;
  for (const auto& program : parsed.programs) trees.push_back(program.get());
  return trees;
}

/// Tries the changed sources all at once, and else in ever smaller groups.
bool take_changes(Reduction& reduction, const Project& changed) {
  std::vector<std::size_t> unchanged;
  for (std::size_t index = 0; index < changed.sources.size(); ++index)
    if (changed.sources[index] != reduction.current().sources[index]) unchanged.push_back(index);
  const std::vector<std::size_t> all = unchanged;
  return minimise(unchanged, reduction.options().should_stop, [&](const std::vector<std::size_t>& left) {
           Project project = reduction.current();
           for (const std::size_t index : all)
             if (!is_among(index, left)) project.sources[index] = changed.sources[index];
           return reduction.try_project(std::move(project));
         }) != all;
}

bool drop_unneeded_declarations(Reduction& reduction) {
  const ParsedProject parsed = reduction.parse_current();
  if (parsed.refusal) return false;
  const std::vector<std::string> needed = lang::needed_externals(trees_of(parsed));
  Project swept = parsed.project;
  for (std::size_t index = 0; index < swept.sources.size(); ++index) {
    const Program& program = *parsed.programs[index];
    // There is no telling what an object file needs.
    const std::vector<std::string> kept =
        swept.objects.empty() ? needed : lang::external_definitions(program);
    swept.sources[index].text = lang::Candidates(program, lang::Cuts::in_bodies, kept).apply({});
  }
  Project fewer = swept;
  fewer.sources.clear();
  for (std::size_t index = 0; index < swept.sources.size(); ++index)
    if (std::ranges::any_of(
            lang::external_definitions(*parsed.programs[index]),
            [&](const std::string& name) { return std::ranges::binary_search(needed, name); }))
      fewer.sources.push_back(swept.sources[index]);
  return (!fewer.sources.empty() && reduction.try_project(std::move(fewer))) ||
         take_changes(reduction, swept);
}

/// Returns the cuts of the first source's dead code, but for those after which Clang would warn.
std::vector<lang::Cut> tidy_dead_code_cuts(const Reduction& reduction, const ParsedProject& parsed,
                                           const Profile& profile) {
  const Program& program = parsed.first();
  std::map<std::string, std::vector<lang::Cut>> by_function;
  for (const NodeId function : program.functions())
    by_function[program.name_of(function)] = lang::dead_code_cuts(program, profile, function);
  const auto all_cuts = [&] {
    std::vector<lang::Cut> cuts;
    for (const auto& [name, own] : by_function) cuts.insert(cuts.end(), own.begin(), own.end());
    return cuts;
  };
  // Mostly it is a function's last cut that takes the statement which kept it from ending without a value.
  for (const bool spares_all : {false, true}) {
    const lang::Parsed pruned = reduction.executor().setup.parse(
        lang::apply_edits(program.text, lang::united(all_cuts())), parsed.project);
    if (!pruned.program) break;
    const std::vector<lang::Warning> warnings = reduction.test().new_warnings_in(*pruned.program);
    if (warnings.empty()) break;
    for (const lang::Warning& warning : warnings) {
      if (warning.node == lang::kNone) continue;
      std::vector<lang::Cut>& own =
          by_function[pruned.program->name_of(pruned.program->root_of(warning.node))];
      own.resize(spares_all || own.empty() ? 0 : own.size() - 1);
    }
  }
  return all_cuts();
}

/// Makes as many of these cuts in one source as the failure survives, within a few tries.
void take_some_cuts(Reduction& reduction, std::size_t source, const std::vector<lang::Cut>& cuts) {
  const std::string text = reduction.current().sources[source].text;
  std::size_t tries = 0;
  const auto should_stop = [&] { return tries >= kMostTriesOnDeadCode || reduction.should_stop(); };
  minimise(indices(cuts.size()), should_stop, [&](const std::vector<std::size_t>& kept) {
    ++tries;
    std::vector<lang::Cut> made;
    for (std::size_t index = 0; index < cuts.size(); ++index)
      if (!std::ranges::binary_search(kept, index)) made.push_back(cuts[index]);
    Project project = reduction.current();
    project.sources[source].text = lang::apply_edits(text, lang::united(made));
    return reduction.try_project(std::move(project));
  });
}

}  // namespace

void drop_inputs(Reduction& reduction) {
  drop_items(reduction, &Project::runs);
  drop_items(reduction, &Project::data);
  drop_items(reduction, &Project::objects);
  drop_items(reduction, &Project::link_flags);
  for (std::size_t index = 0; index < reduction.current().runs.size(); ++index)
    drop_lines(reduction, [&](Project& project) -> std::string& { return project.runs[index].input; });
  for (std::size_t index = 0; index < reduction.current().data.size(); ++index)
    drop_lines(reduction, [&](Project& project) -> std::string& { return project.data[index].bytes; });
  drop_items(reduction, &Project::sources);
  Project plain = reduction.current();
  for (lang::Source& source : plain.sources) source.flags.clear();
  reduction.try_project(std::move(plain));
}

void preprocess(Reduction& reduction) {
  Project changed = reduction.current();
  const bool is_alone = changed.sources.size() == 1;
  for (lang::Source& source : changed.sources) {
    const Project context{
        .sources = std::vector<lang::Source>(changed.is_one_file() ? 1 : 2, {.flags = source.flags}),
        .is_compile_only = changed.is_compile_only};
    for (std::string& form : plainer_forms(reduction, source)) {
      if (form == source.text || (is_alone && reduction.try_texts({form}))) break;
      if (is_alone || !reduction.test().admit(context, form)) continue;
      source.text = std::move(form);
      break;
    }
  }
  if (!is_alone) take_changes(reduction, changed);
}

bool absorb_headers(Reduction& reduction) {
  const Executor& executor = reduction.executor();
  const Project& project = reduction.current();
  if (!project.is_compile_only || !mentions(project.text(), "#include")) return false;
  const auto whole = executor.preprocess_reference(project.sources.front(), {"-P"});
  const lang::Parsed parsed = executor.setup.parse(whole.value_or("#error"), project);
  if (!parsed.program) return false;
  const lang::Parsed own = executor.setup.parse(project.text(), project);
  return own.program && reduction.try_texts({lang::Candidates(*parsed.program, lang::Cuts::all,
                                                              lang::external_definitions(*own.program))
                                                 .apply({})});
}

bool drop_dead_code(Reduction& reduction) {
  const bool has_swept = drop_unneeded_declarations(reduction);
  const ParsedProject parsed = reduction.parse_current();
  if (parsed.refusal || reduction.should_stop()) return has_swept;
  const std::vector<Profile> profiles =
      take_profiles(reduction.executor(), parsed, lang::ProbeDepth::statements);
  std::vector<std::vector<lang::Cut>> cuts;
  Project pruned = parsed.project;
  for (std::size_t index = 0; index < pruned.sources.size(); ++index) {
    cuts.push_back(tidy_dead_code_cuts(reduction, parsed.with_first(index), profiles[index]));
    pruned.sources[index].text = lang::apply_edits(parsed.programs[index]->text, lang::united(cuts.back()));
  }
  take_changes(reduction, pruned);
  // A bug that a variant brought out often needs some of the dead code.
  for (std::size_t index = 0; index < pruned.sources.size(); ++index)
    if (reduction.current().sources[index] != pruned.sources[index])
      take_some_cuts(reduction, index, cuts[index]);
  if (reduction.current() == parsed.project) return has_swept;
  drop_unneeded_declarations(reduction);
  return true;
}

bool join_sources(Reduction& reduction) {
  const ParsedProject parsed = reduction.parse_current();
  if (parsed.refusal) return false;
  Project joined = parsed.project;
  joined.sources = {{lang::join(trees_of(parsed)), parsed.project.sources.front().flags}};
  return reduction.try_project(std::move(joined));
}

}  // namespace emifuzz::oracles::c
