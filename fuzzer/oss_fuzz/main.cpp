// A plain libFuzzer target for SQLite, as OSS-Fuzz and ClusterFuzzLite run them. scripts/build-fuzz-target
// builds it.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "oracles/linked_sqlite.h"

namespace {

// libFuzzer's callbacks carry no context.
emifuzz::oracles::LinkedSqlite& sqlite() {
  static emifuzz::oracles::LinkedSqlite linked;
  return linked;
}

std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Copies as many whole lines as fit. Each statement has a line of its own.
std::size_t put(std::string_view text, std::uint8_t* out, std::size_t max_size) {
  if (text.size() > max_size) text = text.substr(0, text.substr(0, max_size).rfind('\n') + 1);
  return text.copy(reinterpret_cast<char*>(out), max_size);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (const std::optional<std::string> repro = sqlite().check(as_text(data, size))) {
    std::fprintf(stderr, "emifuzz: SQLite breaks a relation. To see it: sqlite3 :memory: < repro.sql\n\n%s\n",
                 repro->c_str());
    std::abort();
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  return put(sqlite().mutate(as_text(data, size), "", seed), data, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* other, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t max_size, unsigned seed) {
  return put(sqlite().mutate(as_text(data, size), as_text(other, other_size), seed), out, max_size);
}
