#include "mutators/c/frontend/parse.h"

#include <array>
#include <memory>
#include <utility>

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

#include "mutators/c/frontend/convert.h"
#include "mutators/c/frontend/invocation.h"
#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

constexpr const char* kFileName = "/emifuzz/case.c";

/// These warnings show undefined behaviour that Clang may fold away, or that no sanitizer looks for.
constexpr std::array<std::string_view, 7> kHazardWarnings = {
    "unsequenced",      "shift-count-overflow", "shift-count-negative",    "shift-overflow",
    "division-by-zero", "integer-overflow",     "format-insufficient-args"};

constexpr std::array<std::string_view, 15> kUntidyWarnings = {"return-type",
                                                              "uninitialized",
                                                              "sometimes-uninitialized",
                                                              "conditional-uninitialized",
                                                              "implicit-function-declaration",
                                                              "implicit-int",
                                                              "int-conversion",
                                                              "incompatible-pointer-types",
                                                              "incompatible-library-redeclaration",
                                                              "pointer-to-int-cast",
                                                              "pointer-integer-compare",
                                                              "array-bounds",
                                                              "excess-initializers",
                                                              "deprecated-non-prototype",
                                                              "format"};

/// Notes whether a macro of the text could mean something else on another line.
class MacroWatcher : public clang::PPCallbacks {
 public:
  MacroWatcher(const clang::SourceManager& sources, Program& program)
      : sources_(&sources), program_(&program) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    const llvm::StringRef word = name.getIdentifierInfo()->getName();
    if (word == "__LINE__" || word == "__COUNTER__") note(name);
  }

  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& definition,
                      const clang::MacroDirective* /*directive*/) override {
    if (definition) note(name);
  }

 private:
  void note(const clang::Token& name) {
    program_->has_shifting_macros |=
        sources_->isWrittenInMainFile(sources_->getSpellingLoc(name.getLocation()));
  }

  const clang::SourceManager* sources_;
  Program* program_;
};

class ParseAction : public clang::SyntaxOnlyAction {
 public:
  ParseAction(Program& program, bool& is_too_deep) : program_(&program), is_too_deep_(&is_too_deep) {}

 protected:
  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<MacroWatcher>(compiler.getSourceManager(), *program_));
    SyntaxOnlyAction::ExecuteAction();
    if (!compiler.getDiagnostics().hasErrorOccurred())
      *is_too_deep_ = !convert_tree(compiler.getASTContext(), *program_);
  }

 private:
  Program* program_;
  bool* is_too_deep_;
};

NodeId innermost_node_at(const Program& program, std::size_t offset) {
  NodeId found = kNone;
  for (const NodeId id : program.all())
    if (program[id].range.contains(offset)) found = id;
  return found;
}

/// Clang's parser recurses without a limit on chains of operators, casts, labels or `else if`, and would
/// overflow our stack. It limits the nesting of brackets itself.
bool has_endless_chain(const std::string& text) {
  constexpr int kMostLinks = 4000;
  std::vector<int> links = {0};
  int total = 0;
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view token = tokens[index].text;
    if (tokens[index].directive != kNone || tokens[index].kind == TokenKind::quoted) continue;
    if (token == "(" || token == "[" || token == "{") {
      links.push_back(0);
      continue;
    }
    if ((token == ")" || token == "]" || token == "}") && links.size() > 1) {
      total -= links.back();
      links.pop_back();
    }
    const bool goes_on = index + 1 < tokens.size() && tokens[index + 1].text == "else";
    if ((token == ";" || token == "," || token == "}") && !goes_on) {
      total -= std::exchange(links.back(), 0);
    } else {
      ++links.back();
      if (++total > kMostLinks) return true;
    }
  }
  return false;
}

}  // namespace

Parsed parse(std::string text, const ParseOptions& options) {
  if (text.size() > kLargestProgram)
    return {.error = fmt::format("larger than {} MiB", kLargestProgram >> 20)};
  if (text.find('\0') != std::string::npos) return {.error = "holds NUL bytes; it is binary, or UTF-16 text"};
  if (has_endless_chain(text)) return {.error = "a statement is too long or nested too deeply"};
  Program program{.text = std::move(text), .has_other_files = options.has_other_files};
  ParseOptions warned = options;
  warned.flags.insert(warned.flags.end(), {"-Wuninitialized", "-Wconditional-uninitialized"});
  bool is_too_deep = false;
  Diagnostics diagnostics =
      run_frontend(std::make_unique<ParseAction>(program, is_too_deep), program.text, kFileName, warned);
  if (diagnostics.error)
    return {.error = diagnostics.error->message, .error_location = diagnostics.error->location};
  if (is_too_deep) return {.error = fmt::format("nested more than {} levels deep", kDeepestNesting)};

  for (Diagnostic& warning : diagnostics.warnings) {
    if (is_among(warning.option, kUntidyWarnings))
      program.warnings.push_back({std::string(warning.option), innermost_node_at(program, warning.offset)});
    if (!is_among(warning.option, kHazardWarnings)) continue;
    const NodeId node = innermost_node_at(program, warning.offset);
    // A compiler folds a constant at file scope in one way, whatever its flags.
    const bool is_folded = node == kNone || program[program.root_of(node)].kind != Kind::function;
    program.hazards.push_back({is_folded ? Hazard::Kind::compiler_defined : Hazard::Kind::undefined,
                               std::move(warning.location), "undefined behaviour: " + warning.message, node});
  }
  return {.program = std::move(program)};
}

bool parses_as_cpp(const std::string& text, const ParseOptions& options) {
  if (text.size() > kLargestProgram || has_endless_chain(text)) return false;
  ParseOptions cpp = options;
  cpp.flags.insert(cpp.flags.end(), {"-x", "c++", "-std=gnu++20"});
  std::erase_if(cpp.flags,
                [](const std::string& flag) { return flag == "-ansi" || flag == "-fgnu89-inline"; });
  return !run_frontend(std::make_unique<clang::SyntaxOnlyAction>(), text, kFileName, cpp).error;
}

}  // namespace emifuzz::mutators::c
