#include "mutators/c/harness.h"

#include <cstring>

#include <fmt/format.h>

#include "mutators/c/bundle.h"

namespace emifuzz::mutators::c {
namespace {

constexpr std::string_view kHead = R"c(#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
typedef unsigned long long u64;
struct state { u64 piece; unsigned char *bytes; size_t size; int is_result; unsigned char *initial; };
)c";

constexpr std::string_view kMain = R"c(
static sigjmp_buf back;
static struct itimerval timer;
static volatile sig_atomic_t in_call, gave_up;
static void escape(void) { siglongjmp(back, 1); }
static void on_signal(int number) {
  if (number == SIGVTALRM) gave_up = 1;
  if (in_call) escape();
  if (number != SIGVTALRM) _Exit(1);
}

static void make_call(u64 piece, struct state *first, const u64 *arguments, u64 *record) {
  struct state *state;
  size_t at;
  for (state = first; state->piece == piece; state++) memcpy(state->bytes, state->initial, state->size);
  __emi_covered = 0;
  __emi_fuel = 20000;
  if (!gave_up && !sigsetjmp(back, 0)) {
    in_call = 1;
    record[1] = call(piece, arguments);
    in_call = 0;
    for (state = first; state->piece == piece; state++)
      for (at = 0; state->is_result && at < state->size; at++)
        record[1] = (record[1] ^ record[1] >> 32) * 0x9e3779b97f4a7c15ULL + state->bytes[at];
    record[0] = 1;
  }
  in_call = 0;
  record[2] = __emi_covered;
}

/* The child's changes to static variables end with it. */
static void make_call_in_child(u64 piece, struct state *first, const u64 *arguments, u64 *record) {
  static u64 *shared;
  if (!shared) shared = mmap(0, 32, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  memset(shared, 0, 32);
  if (!gave_up && fork() == 0) {
    setitimer(ITIMER_VIRTUAL, &timer, 0);
    make_call(piece, first, arguments, shared);
    shared[3] = gave_up;
    _Exit(0);
  }
  wait(0);
  gave_up |= shared[3];
  memcpy(record, shared, 24);
}

int main(void) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
  static char spare_stack[1 << 16];
  static struct sigaction action;
  stack_t stack;
  u64 order[3], at;
  stack.ss_sp = spare_stack, stack.ss_size = sizeof spare_stack, stack.ss_flags = 0;
  sigaltstack(&stack, 0);
  action.sa_handler = on_signal;
  action.sa_flags = SA_NODEFER | SA_ONSTACK | SA_RESTART;
  for (at = 0; at < sizeof signals / sizeof *signals; at++) sigaction(signals[at], &action, 0);
  timer.it_value.tv_usec = 250000;
  __emi_escape = escape;

  /* An order is a piece, a number of calls and the number of arguments of each; those follow. */
  while (fread(order, sizeof order, 1, stdin) == 1) {
    u64 *arguments = calloc(order[1] * order[2] + 1, 8), *records = calloc(order[1] * 3 + 1, 8);
    struct state *first = states, *state;
    if (fread(arguments, 8, order[1] * order[2], stdin) != order[1] * order[2]) return 1;
    while (first->piece < order[0]) first++;
    for (state = first; state->piece == order[0]; state++)
      state->initial = memcpy(malloc(state->size + 1), state->bytes, state->size);
    setitimer(ITIMER_VIRTUAL, &timer, 0);
    gave_up = 0;
    for (at = 0; at < order[1]; at++)
      (HAS_HIDDEN_STATE(order[0]) ? make_call_in_child : make_call)(order[0], first, arguments + at * order[2], records + at * 3);
    fwrite(records, 24, order[1], stdout);
    fflush(stdout);
    free(arguments), free(records);
  }
  return 0;
}
)c";

void append_word(std::uint64_t word, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

}  // namespace

std::string harness_source(const Program& program, const std::vector<const Unit*>& pieces, HarnessKind kind) {
  std::string declarations =
      fmt::format("#define WEAK {1}\n{0} u64 __emi_covered, __emi_fuel;\n{0} void (*__emi_escape)(void);\n",
                  kind == HarnessKind::for_reference ? "extern" : "static",
                  kind == HarnessKind::plain ? "" : "__attribute__((weak))");
  std::string calls;
  std::string states;
  std::string hidden = "#define HAS_HIDDEN_STATE(piece) (0";
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    if (pieces[index] == nullptr) continue;
    const Unit& unit = *pieces[index];
    const std::string name = name_in_piece(program.name_of(unit.entry), index);
    if (unit.has_hidden_state) hidden += fmt::format(" || piece == {}", index);
    std::string types;
    std::string arguments;
    int position = 0;
    for (const NodeId parameter : program.parameters_of(unit.entry)) {
      const char* comma = position == 0 ? "" : ", ";
      types += comma + program[parameter].type.spelling;
      arguments += fmt::format("{}a[{}]", comma, position++);
    }
    const Type& result = program[unit.entry].type;
    declarations += fmt::format("WEAK {} {}({});\n", result.is_integer() ? result.spelling : "void", name,
                                types.empty() ? "void" : types);
    calls += fmt::format("  case {}: return {}({}){};\n", index, name, arguments,
                         result.is_integer() ? "" : ", 0");
    for (const SymbolId id : unit.state) {
      const Symbol& symbol = program.symbols[id];
      const std::string variable = name_in_piece(symbol.name, index);
      declarations += fmt::format("WEAK extern unsigned char {}[];\n", variable);
      states +=
          fmt::format("  {{{}, {}, {}, {:d}}},\n", index, variable, symbol.type.bytes, is_result(symbol));
    }
  }
  return fmt::format(
      "{}{}static struct state states[] = {{\n{}  {{~0ULL}}}};\n"
      "static u64 call(u64 piece, const u64 *a) {{\n  switch (piece) {{\n{}  }}\n  return 0;\n}}\n{}",
      kHead, declarations + hidden + ")\n", states, calls, kMain);
}

void append_calls(std::size_t piece, const std::vector<Input>& inputs, std::string& calls) {
  append_word(piece, calls);
  append_word(inputs.size(), calls);
  append_word(inputs.empty() ? 0 : inputs.front().size(), calls);
  for (const Input& input : inputs)
    for (const std::uint64_t argument : input) append_word(argument, calls);
}

std::vector<CallRecord> read_records(std::string_view output) {
  std::vector<CallRecord> records(output.size() / sizeof(CallRecord));
  if (!records.empty()) std::memcpy(records.data(), output.data(), records.size() * sizeof(CallRecord));
  return records;
}

}  // namespace emifuzz::mutators::c
