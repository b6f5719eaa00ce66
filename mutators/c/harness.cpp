#include "mutators/c/harness.h"

#include <map>

#include <fmt/format.h>
#include <llvm/Support/Endian.h>

#include "mutators/c/bundle.h"
#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

constexpr std::string_view kHeaders = R"c(#undef _DEFAULT_SOURCE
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
)c";

/// The two files of the harness share these declarations, which need no header.
constexpr std::string_view kInterface = R"c(typedef unsigned long long u64;
struct field { unsigned long offset, bits, bytes; int is_floating; };
struct state {
  u64 piece; unsigned char *bytes; unsigned long size, elements; const struct field *fields; int is_refilled; unsigned char *initial;
};
struct piece { int parameters, has_hidden_state; };
extern struct state __emi_states[];
extern const struct piece __emi_pieces[];
extern u64 __emi_call(u64 piece, const u64 *arguments), __emi_covered, __emi_fuel;
extern void (*__emi_escape)(void);
)c";

/// These functions go by values and not by bytes, so that machines of either byte order agree.
constexpr std::string_view kFields = R"c(
static const union { int all; char is_little; } endian = {1};
typedef union { unsigned char by1; unsigned short by2; unsigned by4; u64 by8; float single; double real; } number;

static void to_or_from_little(u64 *words, size_t count) {
  u64 word;
  int byte;
  for (; !endian.is_little && count; count--, words++)
    for (word = *words, byte = 0; byte < 8; byte++) *words = *words << 8 | (word >> 8 * byte & 255);
}

/* Stores `*value`, unless that is null, as the field's bits from `low` on. Returns up to 64 of those bits. */
static u64 exchange(unsigned char *element, const struct field *field, size_t low, const u64 *value) {
  size_t bytes = field->bytes > 8 ? 8 : field->bytes, bit;
  unsigned char *at = element + field->offset / 8 + (endian.is_little ? low / 8 : field->bytes - bytes - low / 8);
  number held;
  held.by8 = 0;
  if (bytes == 0) {
    for (bit = low; bit < field->bits && bit < low + 64; bit++) {
      size_t place = field->offset + (endian.is_little ? bit : field->bits - 1 - bit);
      int shift = endian.is_little ? place % 8 : 7 - place % 8;
      at = element + place / 8;
      if (value) *at = (*at & ~(1 << shift)) | (*value >> (bit - low) & 1) << shift;
      held.by8 |= (u64)(*at >> shift & 1) << (bit - low);
    }
    return held.by8;
  }
  if (value) {
    held.by8 = *value;
    if (bytes == 1) held.by1 = *value;
    if (bytes == 2) held.by2 = *value;
    if (bytes == 4 && field->is_floating) held.single = held.real;
    else if (bytes == 4) held.by4 = *value;
    memcpy(at, &held, bytes);
    return 0;
  }
  memcpy(&held, at, bytes);
  if (field->is_floating && (bytes == 4 ? held.single != held.single : held.real != held.real)) return 1;
  held.by8 = bytes == 1 ? held.by1 : bytes == 2 ? held.by2 : bytes == 4 ? held.by4 : held.by8;
  return field->bits - low < 64 ? held.by8 & ((1ULL << (field->bits - low)) - 1) : held.by8;
}

/* Fills a variable from `*values` and moves that on, or else mixes the variable into the digest. */
static void visit(const struct state *state, const u64 **values, u64 *digest) {
  const struct field *field;
  size_t element, low;
  for (element = 0; element < state->elements; element++) {
    unsigned char *at = state->bytes + element * (state->size / state->elements);
    for (field = state->fields; field->bits; field++)
      for (low = 0; low < field->bits; low += 64)
        if (values) exchange(at, field, low, (*values)++);
        else *digest = (*digest ^ *digest >> 32) * 0x9e3779b97f4a7c15ULL + exchange(at, field, low, 0);
  }
}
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
  const u64 *values = arguments + __emi_pieces[piece].parameters;
  for (state = first; state->piece == piece; state++) {
    memcpy(state->bytes, state->initial, state->size);
    if (state->is_refilled) visit(state, &values, 0);
  }
  __emi_covered = 0;
  __emi_fuel = 20000;
  if (!gave_up && !sigsetjmp(back, 0)) {
    in_call = 1;
    record[1] = __emi_call(piece, arguments);
    in_call = 0;
    for (state = first; state->piece == piece; state++) visit(state, 0, record + 1);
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

  /* An order is a piece, a number of calls and the number of words of each; those follow. */
  while (fread(order, sizeof order, 1, stdin) == 1) {
    u64 *arguments, *records;
    struct state *first = __emi_states, *state;
    int endless = 0, forks;
    to_or_from_little(order, 3);
    forks = __emi_pieces[order[0]].has_hidden_state;
    arguments = calloc(order[1] * order[2] + 1, 8), records = calloc(order[1] * 3 + 1, 8);
    if (fread(arguments, 8, order[1] * order[2], stdin) != order[1] * order[2]) return 1;
    to_or_from_little(arguments, order[1] * order[2]);
    while (first->piece < order[0]) first++;
    for (state = first; state->piece == order[0]; state++)
      state->initial = memcpy(malloc(state->size + 1), state->bytes, state->size);
    setitimer(ITIMER_VIRTUAL, &timer, 0);
    gave_up = 0;
    for (at = 0; at < order[1]; at++) {
      (forks ? make_call_in_child : make_call)(order[0], first, arguments + at * order[2], records + at * 3);
      if (__emi_fuel == 0 && !forks && ++endless > 16) gave_up = 1;
    }
    to_or_from_little(records, order[1] * 3);
    fwrite(records, 24, order[1], stdout);
    fflush(stdout);
    free(arguments), free(records);
  }
  return 0;
}
)c";

void append_word(std::uint64_t word, std::string& bytes) {
  const llvm::support::ulittle64_t little(word);
  bytes.append(reinterpret_cast<const char*>(&little), sizeof little);
}

std::string table_of(const std::vector<Field>& fields) {
  std::string rows;
  for (const Field& field : fields)
    rows += fmt::format("{{{}, {}, {}, {:d}}}, ", field.offset, field.bits, field.bytes, field.is_floating);
  return "{" + rows + "{0}}";
}

}  // namespace

std::string harness_runtime() { return fmt::format("{}{}{}{}", kHeaders, kInterface, kFields, kMain); }

std::string harness_table(const Program& program, const std::vector<const Unit*>& pieces, HarnessKind kind) {
  const bool is_for_reference = kind == HarnessKind::for_reference;
  std::string declarations =
      fmt::format("#define WEAK {}\n", kind == HarnessKind::plain ? "" : "__attribute__((weak))");
  // The reference's probes define these.
  if (!is_for_reference) declarations += "u64 __emi_covered, __emi_fuel;\nvoid (*__emi_escape)(void);\n";
  std::string calls;
  std::string states;
  std::string rows;
  std::map<std::string, std::size_t> tables;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    if (pieces[index] == nullptr) {
      rows += "{0}, ";
      continue;
    }
    const Unit& unit = *pieces[index];
    rows += fmt::format("{{{}, {:d}}}, ", program.parameters_of(unit.entry).size(), unit.has_hidden_state);
    const std::string name = name_in_piece(program.name_of(unit.entry), index);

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
      const auto [table, is_new] = tables.try_emplace(table_of(symbol.layout.fields), tables.size());
      if (is_new)
        declarations +=
            fmt::format("static const struct field fields{}[] = {};\n", table->second, table->first);
      const std::string size =
          symbol.type.category == TypeClass::pointer ? "sizeof(void *)" : std::to_string(symbol.type.bytes);
      states += fmt::format("  {{{}, {}, {}, {}, fields{}, {:d}}},\n", index, variable, size,
                            symbol.layout.fields.empty() ? 0 : symbol.layout.elements, table->second,
                            is_among(id, unit.refilled));
    }
  }
  return fmt::format(
      "{}{}struct state __emi_states[] = {{\n{}  {{~0ULL}}}};\nconst struct piece __emi_pieces[] = "
      "{{{}{{0}}}};\n"
      "{}u64 __emi_call(u64 piece, const u64 *a) {{\n  switch (piece) {{\n{}  }}\n  return 0;\n}}\n",
      kInterface, declarations, states, rows,
      is_for_reference ? "__attribute__((no_sanitize(\"undefined\"))) " : "", calls);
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
  const char* next = output.data();
  const auto word = [&] {
    return llvm::support::endian::readNext<std::uint64_t, llvm::endianness::little>(next);
  };
  for (CallRecord& record : records) record = {word(), word(), word()};
  return records;
}

}  // namespace emifuzz::mutators::c
