#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "mutators/c/analysis/graph.h"
#include "mutators/c/reduction/cut.h"

namespace emifuzz::mutators::c {
namespace {

class DeclarationCuts {
 public:
  DeclarationCuts(const Program& program, std::vector<Cut>& cuts)
      : program_(program), cuts_(cuts), uses_(program.symbols.size()) {
    std::vector<Graph::Edge> edges;
    for (const NodeId id : program.all()) {
      if (program[id].kind != Kind::reference || program[id].symbol == kNone) continue;
      uses_[program[id].symbol].push_back(id);
      if (const NodeId user = owner_of(id); program[user].kind == Kind::variable)
        edges.emplace_back(program[id].symbol, program[user].symbol);
    }
    dependents_ = Graph(program.symbols.size(), edges);
  }

  void propose() {
    for (const Declaration& declaration : program_.declarations) cuts_.push_back({{declaration.range, ""}});
    for (SymbolId id = 0; id < program_.symbols.size(); ++id) {
      const Symbol& symbol = program_.symbols[id];
      if (symbol.definition == kNone || symbol.name == "main" || program_[symbol.definition].range.empty())
        continue;
      if (is_parameter(symbol.definition)) {
        drop_parameter(id);
        continue;
      }
      drop_with_dependents(id);
      if (symbol.is_function) {
        inline_function(id);
      } else {
        inline_variable(id);
      }
    }
  }

 private:
  [[nodiscard]] bool is_parameter(NodeId id) const {
    return program_[id].parent != kNone && program_.parent_of(id).kind == Kind::function;
  }

  /// Returns the statement or the initialised variable that holds an expression.
  [[nodiscard]] NodeId owner_of(NodeId id) const {
    while (is_expression(program_[id].kind)) id = program_[id].parent;
    return id;
  }

  [[nodiscard]] std::string operand(NodeId id) const {
    const std::string_view text = program_.text_of(id);
    return program_[id].children.empty() ? fmt::format(" {}", text) : fmt::format("({})", text);
  }

  /// `others` are the symbols whose definitions go in the same cut, in ascending order.
  [[nodiscard]] std::optional<Edit> erase_definition(NodeId id,
                                                     const std::vector<SymbolId>& others = {}) const {
    const NodeId parent = program_[id].parent;
    const std::size_t index = parent == kNone ? program_.declaration_of(id) : 0;
    if (index == kNone) return std::nullopt;
    const std::vector<NodeId>& list =
        parent == kNone ? program_.declarations[index].roots : program_[parent].children;
    const Range whole = parent == kNone ? program_.declarations[index].range : program_[parent].range;
    if (whole.empty() || !has_text(program_, list)) return std::nullopt;
    const auto first_kept = std::ranges::find_if(list, [&](NodeId item) {
      return item != id && !std::ranges::binary_search(others, program_[item].symbol);
    });
    if (first_kept == list.end())
      return Edit{whole, parent == kNone || program_[parent].is_statement ? "" : ";"};
    if (id > *first_kept)
      return erase_from_list(program_, list,
                             static_cast<std::size_t>(std::ranges::find(list, id) - list.begin()));
    // Each declarator's text begins with the type, which those that are left need.
    const std::string text(program_.text_of(id));
    const std::vector<Token> tokens = tokenize(text);
    auto name = std::ranges::find(tokens, program_.name_of(id), &Token::text);
    const std::size_t comma = program_.text.find(',', program_[id].range.end);
    if (name == tokens.end() || comma == std::string::npos) return std::nullopt;
    while (name != tokens.begin() && std::prev(name)->text == "*") --name;
    return Edit{{program_[id].range.begin + name->range.begin, comma + 1}, ""};
  }

  /// Drops a symbol, every variable that is initialised from it, and every statement that uses any of them.
  void drop_with_dependents(SymbolId first) {
    Cut cut;
    const std::vector<SymbolId> symbols = dependents_.closure({first});
    for (const SymbolId symbol : symbols) {
      const NodeId definition = program_.symbols[symbol].definition;
      const auto erased = definition == kNone ? std::nullopt : erase_definition(definition, symbols);
      if (!erased) return;
      cut.push_back(*erased);
      for (const NodeId use : uses_[symbol]) {
        const NodeId owner = owner_of(use);
        if (program_[owner].kind == Kind::variable) continue;
        if (program_[owner].range.empty()) return;
        if (program_[owner].kind == Kind::return_statement) {
          cut.push_back({program_[owner].range, "return 0;"});
        } else {
          cut.push_back(erase_statement(program_, owner));
        }
      }
    }
    cuts_.push_back(std::move(cut));
  }

  /// Puts `value` for each read of a variable, and takes away the statements that only store to it.
  bool substitute(SymbolId symbol, const std::string& value, Cut& cut) const {
    for (const NodeId use : uses_[symbol]) {
      const Node& parent = program_.parent_of(use);
      if (program_[use].range.empty()) return false;
      if (program_[use].is_value) {
        cut.push_back({program_[use].range, value});
      } else if (is_store(parent) && program_[parent.parent].kind == Kind::expression_statement) {
        cut.push_back(erase_statement(program_, parent.parent));
      } else {
        return false;
      }
    }
    return true;
  }

  void inline_variable(SymbolId symbol) {
    const NodeId definition = program_.symbols[symbol].definition;
    const auto erased = erase_definition(definition);
    if (!erased) return;
    const std::vector<NodeId>& initializer = program_[definition].children;
    std::vector<std::string> values = {initializer.empty() ? " 0" : operand(initializer[0])};
    for (const NodeId use : uses_[symbol]) {
      const Node& parent = program_.parent_of(use);
      if (parent.name == "=" && parent.children[0] == use && values.size() < 3)
        values.push_back(operand(parent.children[1]));
    }
    for (const std::string& value : values)
      if (Cut cut = {*erased}; substitute(symbol, value, cut)) cuts_.push_back(std::move(cut));
    if (!initializer.empty()) {
      const std::size_t equals = program_.text.rfind('=', program_[initializer[0]].range.begin);
      if (equals != std::string::npos) cuts_.push_back({{{equals, program_[definition].range.end}, ""}});
    }
  }

  /// Returns no call unless the function is only ever called, and every argument can be edited.
  [[nodiscard]] std::vector<NodeId> calls_of(NodeId function) const {
    std::vector<NodeId> calls;
    for (const NodeId use : uses_[program_[function].symbol]) {
      const Node& call = program_.parent_of(use);
      if (call.kind != Kind::call || call.children[0] != use ||
          call.children.size() != program_[function].children.size() || !has_text(program_, call.children))
        return {};
      calls.push_back(program_[use].parent);
    }
    return calls;
  }

  void drop_parameter(SymbolId symbol) {
    const NodeId parameter = program_.symbols[symbol].definition;
    const NodeId function = program_[parameter].parent;
    const std::vector<NodeId> parameters = program_.parameters_of(function);
    const std::size_t index = parameter - parameters.front();
    const std::vector<NodeId> calls = calls_of(function);
    if (calls.empty()) return;
    Cut cut = {erase_from_list(program_, parameters, index)};
    if (parameters.size() == 1) cut.front().text = "void";
    for (const NodeId call : calls)
      cut.push_back(erase_from_list(
          program_, {program_[call].children.begin() + 1, program_[call].children.end()}, index));
    if (substitute(symbol, operand(program_[calls.front()].children[index + 1]), cut))
      cuts_.push_back(std::move(cut));
  }

  /// Inlines a function whose body is one `return` or one expression.
  void inline_function(SymbolId symbol) {
    const NodeId function = program_.symbols[symbol].definition;
    const std::vector<NodeId>& statements = program_[program_.body_of(function)].children;
    if (statements.size() != 1) return;
    const Node& only = program_[statements[0]];
    if ((only.kind != Kind::return_statement && only.kind != Kind::expression_statement) ||
        only.children.empty())
      return;
    const std::string value = fmt::format("({})", program_.text_of(only.children[0]));
    const std::vector<NodeId> parameters = program_.parameters_of(function);
    Cut everywhere;
    for (const NodeId call : calls_of(function)) {
      Renaming arguments;
      for (std::size_t index = 0; index < parameters.size(); ++index)
        arguments[program_.name_of(parameters[index])] = operand(program_[call].children[index + 1]);
      cuts_.push_back({everywhere.emplace_back(Edit{program_[call].range, rename(value, arguments)})});
    }
    if (everywhere.size() > 1) cuts_.push_back(std::move(everywhere));
  }

  const Program& program_;
  std::vector<Cut>& cuts_;
  std::vector<std::vector<NodeId>> uses_;
  /// An edge leads from a symbol to each variable whose initialiser names it.
  Graph dependents_;
};

}  // namespace

Edit erase_from_list(const Program& program, const std::vector<NodeId>& list, std::size_t index) {
  const Range item = program[list[index]].range;
  if (index > 0) return {{program[list[index - 1]].range.end, item.end}, ""};
  return {list.size() == 1 ? item : Range{item.begin, program[list[1]].range.begin}, ""};
}

void propose_declaration_cuts(const Program& program, std::vector<Cut>& cuts) {
  DeclarationCuts(program, cuts).propose();
}

}  // namespace emifuzz::mutators::c
