#include "mutators/c/library.h"

#include <algorithm>
#include <initializer_list>

namespace emifuzz::mutators::c {
namespace {

constexpr std::string_view kBuiltin = "__builtin_";

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

Purity purity_of(std::string_view function) {
  if (function.starts_with(kBuiltin)) function.remove_prefix(kBuiltin.size());
  if (is_among(
          function,
          {"abs",       "labs",           "llabs",         "expect",     "fabs",     "fabsf",  "sqrt",
           "sqrtf",     "floor",          "ceil",          "sin",        "cos",      "pow",    "exp",
           "log",       "fmod",           "toupper",       "tolower",    "copysign", "inf",    "nan",
           "isnan",     "isinf",          "isfinite",      "isnormal",   "signbit",  "isless", "islessequal",
           "isgreater", "isgreaterequal", "islessgreater", "isunordered"}))
    return Purity::computes;
  if (is_among(function, {"strlen", "strcmp", "strncmp", "strchr", "strrchr", "strstr", "memcmp", "memchr",
                          "atoi", "atol"}))
    return Purity::reads_memory;
  // A valid run never calls it. It is no mere computation, which could be moved out of its branch.
  if (function == "unreachable") return Purity::writes_memory;
  if (function.ends_with("_overflow") ||
      is_among(function, {"memcpy", "memmove", "memset", "strcpy", "strncpy", "strcat", "sprintf", "snprintf",
                          "malloc", "calloc", "realloc", "free", "alloca"}))
    return Purity::writes_memory;
  if (is_among(function, {"printf", "puts", "putchar", "fprintf", "fputs", "fputc", "putc", "fflush", "abort",
                          "exit", "_exit", "trap", "__assert_fail"}))
    return Purity::prints;
  return Purity::anything;
}

bool reads_the_environment(std::string_view function) {
  return is_among(function, {"time", "clock", "clock_gettime", "gettimeofday", "timespec_get", "times",
                             "getrusage", "getpid", "getppid", "getrandom", "getentropy", "arc4random",
                             "getcwd", "tmpnam", "mkstemp", "pthread_create", "thrd_create"});
}

Promise promise_of(std::string_view function) {
  if (function.starts_with(kBuiltin)) function.remove_prefix(kBuiltin.size());
  if (is_among(function, {"strcmp", "strncmp", "memcmp", "strcasecmp", "strncasecmp", "strcoll", "wcscmp",
                          "wcsncmp", "wmemcmp"}))
    return Promise::sign;
  if (is_among(function, {"bcmp",    "isalnum",  "isalpha",  "isblank", "iscntrl",  "isdigit",  "isgraph",
                          "islower", "isupper",  "isspace",  "ispunct", "isprint",  "isxdigit", "isnan",
                          "isinf",   "isfinite", "isnormal", "signbit", "signbitf", "signbitl"}))
    return Promise::whether_zero;
  return is_among(function, {"puts", "fputs"}) ? Promise::whether_negative : Promise::value;
}

bool reveals_the_machine(std::string_view word) {
  return is_among(word, {"asm", "__asm__", "wchar_t", "max_align_t", "__x86_64__", "__amd64__", "__aarch64__",
                         "__riscv", "__SSE2__", "__ARM_NEON", "__FP_FAST_FMA", "FP_FAST_FMA"});
}

bool reveals_the_compiler(std::string_view word) {
  return is_among(word, {"__builtin_constant_p", "__builtin_object_size", "__builtin_dynamic_object_size",
                         "__builtin_return_address", "__builtin_frame_address", "__OPTIMIZE__",
                         "__OPTIMIZE_SIZE__", "__NO_INLINE__", "__clang__", "__clang_major__", "__llvm__",
                         "__GNUC__", "__GNUC_MINOR__", "__VERSION__", "__STDC_VERSION__", "__TIME__",
                         "__DATE__", "__TIMESTAMP__", "__PRETTY_FUNCTION__"});
}

}  // namespace emifuzz::mutators::c
