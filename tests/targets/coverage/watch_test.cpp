#include "targets/coverage/watch.h"

#include <dlfcn.h>

#include <gtest/gtest.h>

#include "tests/targets/coverage/machine.h"

namespace emifuzz::targets::coverage {
namespace {

TEST(Watch, ReportsARareBlockEveryTimeAndDropsACommonOne) {
  if (!tests::has_breakpoints()) GTEST_SKIP() << "this machine has no breakpoints";
  void* library = dlopen("libsqlite3.so.0", RTLD_NOW);
  ASSERT_NE(library, nullptr);
  const auto common = reinterpret_cast<int (*)()>(dlsym(library, "sqlite3_libversion_number"));
  const auto rare = reinterpret_cast<int (*)()>(dlsym(library, "sqlite3_threadsafe"));
  Dl_info loaded{};
  dladdr(reinterpret_cast<void*>(common), &loaded);
  ASSERT_EQ(method_for(loaded.dli_fname), Method::breakpoints);
  const std::unique_ptr<Watch> watch = Watch::start(loaded.dli_fname, loaded.dli_fbase);
  int runs_with_blocks = 0;
  for (int run = 1; run <= 10'000; ++run) {
    common();
    if (run % 500 == 0) rare();
    runs_with_blocks += watch->take(3).empty() ? 0 : 1;
  }
  EXPECT_EQ(runs_with_blocks, 3 + 20);
}

}  // namespace
}  // namespace emifuzz::targets::coverage
