#include "mutators/c/analysis/control_flow.h"

#include <algorithm>
#include <set>

namespace emifuzz::mutators::c {
namespace {

/// `Exits` says where control goes from a statement.
struct Exits {
  NodeId next;
  NodeId on_break = kNone;
  NodeId on_continue = kNone;
  NodeId enclosing_switch = kNone;
};

struct EdgeBuilder {
  void add(NodeId from, NodeId to) {
    if (to != kNone) edges.emplace_back(from, to);
  }

  void link(NodeId id, Exits exits) {
    const Node& node = program[id];
    const std::vector<NodeId>& parts = node.children;
    next[id] = exits.next;
    link_statement_expressions(id, id, exits);
    switch (node.kind) {
      case Kind::block:
        add(id, parts.empty() ? exits.next : parts.front());
        for (std::size_t index = 0; index < parts.size(); ++index) {
          Exits inner = exits;
          if (index + 1 < parts.size()) inner.next = parts[index + 1];
          link(parts[index], inner);
        }
        break;
      case Kind::if_statement:
        add(id, parts[1]);
        add(id, parts.size() == 3 ? parts[2] : exits.next);
        for (std::size_t index = 1; index < parts.size(); ++index) link(parts[index], exits);
        break;
      case Kind::while_loop: link_loop(id, parts[0], parts[0], parts[1], exits); break;
      case Kind::do_loop: link_loop(id, parts[0], parts[1], parts[0], exits); break;
      case Kind::for_loop:
        add(parts[0], parts[1]);
        link_loop(id, parts[0], parts[1], parts[3], exits);
        break;
      case Kind::switch_statement:
        add(id, exits.next);
        link(parts[1], {exits.next, exits.next, exits.on_continue, id});
        break;
      case Kind::case_label: add(exits.enclosing_switch, id); [[fallthrough]];
      case Kind::label:
        add(id, parts[0]);
        link(parts[0], exits);
        break;
      case Kind::goto_statement: link_to_labels(id, node.name); break;
      case Kind::break_statement: add(id, exits.on_break); break;
      case Kind::continue_statement: add(id, exits.on_continue); break;
      case Kind::return_statement: break;
      case Kind::other_statement:
        add(id, exits.next);
        for (const NodeId part : parts) {
          if (!program[part].is_statement) continue;
          add(id, part);
          link(part, exits);
        }
        break;
      default: add(id, exits.next);
    }
  }

  void link_loop(NodeId loop, NodeId first, NodeId condition, NodeId body, Exits exits) {
    add(loop, first);
    add(condition, body);
    const bool is_endless = program[condition].kind == Kind::absent || program.text_of(condition) == "1";
    if (!is_endless) add(condition, exits.next);
    link(body, {condition, exits.next, condition, exits.enclosing_switch});
  }

  /// An empty name stands for a computed target.
  void link_to_labels(NodeId from, const std::string& name) {
    for (const NodeId id : program.subtree(program.root_of(from)))
      if (program[id].kind == Kind::label && (name.empty() || program[id].name == name)) add(from, id);
  }

  void link_statement_expressions(NodeId statement, NodeId id, Exits exits) {
    for (const NodeId part : program[id].children) {
      if (program[id].kind == Kind::statement_expression) {
        add(statement, part);
        link(part, exits);
      } else if (program[part].kind == Kind::label_address) {
        link_to_labels(program.root_of(part), program[part].name);
      } else if (!program[part].is_statement) {
        link_statement_expressions(statement, part, exits);
      }
    }
  }

  const Program& program;
  std::vector<NodeId> next;
  std::vector<Graph::Edge> edges;
};

/// Returns the local variables in scope before a node, innermost first.
std::vector<NodeId> locals_before(const Program& program, NodeId id) {
  std::vector<NodeId> locals;
  for (; program[id].parent != kNone; id = program[id].parent) {
    for (const NodeId sibling : program.parent_of(id).children) {
      if (sibling >= id) break;
      if (program[sibling].kind == Kind::variable) locals.push_back(sibling);
      if (program[sibling].kind != Kind::declaration) continue;
      for (const NodeId variable : program[sibling].children)
        if (program[variable].kind == Kind::variable) locals.push_back(variable);
    }
  }
  return locals;
}

}  // namespace

ControlFlow::ControlFlow(const Program& program) : program_(program) {
  const NodeId start = program.nodes.size();
  EdgeBuilder builder{program, std::vector<NodeId>(start, kNone), {}};
  for (const NodeId function : program.functions()) {
    const NodeId body = program.body_of(function);
    builder.add(start, function);
    builder.add(function, body);
    // The function's own vertex doubles as its end.
    builder.link(body, {function});
  }
  graph_ = Graph(start + 1, builder.edges);
  next_ = std::move(builder.next);
  dominators_ = graph_.dominators(start);
}

bool ControlFlow::is_entered_only_at_top(NodeId statement) const {
  return std::ranges::all_of(program_.subtree(statement), [&](NodeId id) {
    if (!is_label(program_[id].kind)) return true;
    return id != statement && std::ranges::all_of(graph_.predecessors(id), [&](NodeId from) {
             return program_.is_within(from, statement);
           });
  });
}

bool ControlFlow::falls_through(NodeId statement) const {
  return next_[statement] != kNone &&
         std::ranges::any_of(graph_.predecessors(next_[statement]),
                             [&](NodeId from) { return program_.is_within(from, statement); });
}

bool ControlFlow::dominates(NodeId earlier, NodeId later) const {
  while (later != kNone && later != earlier) later = dominators_[later];
  return later == earlier;
}

std::vector<SymbolId> ControlFlow::integers_at(NodeId statement) const {
  const NodeId function = program_.root_of(statement);
  std::vector<SymbolId> found;
  std::set<std::string_view> taken = {""};
  for (const NodeId variable : locals_before(program_, statement)) {
    const Node& node = program_[variable];
    if (!taken.insert(program_.name_of(variable)).second || !node.type.is_integer()) continue;
    if (node.parent == function || (!node.children.empty() && dominates(node.parent, statement)))
      found.push_back(node.symbol);
  }
  // Only the globals that the function uses already count, so that it depends on nothing new.
  for (const NodeId id : program_.subtree(function)) {
    if (program_[id].kind != Kind::reference || program_[id].symbol == kNone) continue;
    const Symbol& symbol = program_.symbol_of(id);
    if (!symbol.is_function && symbol.type.is_integer() && symbol.definition < function &&
        taken.insert(symbol.name).second)
      found.push_back(program_[id].symbol);
  }
  return found;
}

bool may_leave_loop_at(const Program& program, NodeId id) {
  for (; program[id].parent != kNone; id = program[id].parent) {
    // In a loop's header, compilers differ on which loop a jump belongs to.
    if (program[id].kind == Kind::statement_expression) return false;
    if (is_loop(program.parent_of(id).kind)) return true;
  }
  return false;
}

}  // namespace emifuzz::mutators::c
