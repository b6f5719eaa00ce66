#pragma once

#include <string>

#include "mutators/c/generator/draft.h"
#include "mutators/c/generator/expressions.h"
#include "mutators/c/generator/storage.h"

/// These are the constructs, by the file under constructs/ that has them. Each takes its operands from
/// whatever is in scope and leaves its results there, so any of them can stand in or beside any other.
namespace emifuzz::mutators::c::generator {

// statements.cpp
/// Writes one of the policy's constructs, and now and then cold code after it.
void statement(Draft& draft);
void statements(Draft& draft, int least, int most);
void cold_code(Draft& draft);
/// Returns the head of an `if` with this chance, and else nothing.
std::string guard(Draft& draft, int chance);
void define_local(Draft& draft);
void update(Draft& draft);
void guarded_update(Draft& draft);
void side_effect(Draft& draft);

// branches.cpp
void branch(Draft& draft);
void multiway_branch(Draft& draft);
void jumps(Draft& draft);
void leave(Draft& draft);
void promise(Draft& draft);

// loops.cpp
void loop_around(Draft& draft, const Body& body);
/// Writes a loop with a counter that takes about this many turns.
void counted_loop(Draft& draft, int turns, const Body& body);
void irregular_loop(Draft& draft, const Body& body);
void twin_loops(Draft& draft);
void loop(Draft& draft);

// reductions.cpp
void accumulate(Draft& draft);
void carry(Draft& draft);
void search(Draft& draft);
void inner_sum(Draft& draft);
void over_bits(Draft& draft);

// lanes.cpp
void lanes(Draft& draft);
void horizontal(Draft& draft);

// calls.cpp
void call_around(Draft& draft, const Body& body);
void call(Draft& draft);
void recursion(Draft& draft);
void dispatch(Draft& draft);

// arithmetic.cpp
void chain(Draft& draft);
void factor(Draft& draft);
void identity_form(Draft& draft);
void bit_idiom(Draft& draft);
void count_bits(Draft& draft);
void checked_arithmetic(Draft& draft);

// comparisons.cpp
void clamp(Draft& draft);
void selection(Draft& draft);
void range_test(Draft& draft);
void inequalities(Draft& draft);

// memory.cpp
void pointer_change(Draft& draft);
void record_operation(Draft& draft);
void block_move(Draft& draft);
void heap_object(Draft& draft);
void atomic_operation(Draft& draft);

// Each of these has a file of its own.
void vector_operation(Draft& draft);
void anchored(Draft& draft);
void classify(Draft& draft);
void strings(Draft& draft);
void bytes(Draft& draft);

}  // namespace emifuzz::mutators::c::generator
