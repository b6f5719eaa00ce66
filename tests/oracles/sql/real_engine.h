#pragma once

#include <filesystem>

#include <gtest/gtest.h>

#include "tests/oracles/sql/bench.h"
#include "tests/planted/releases.h"

namespace emifuzz::oracles::sql {

/// Opens the engine that the parameter names, or skips the test if that is not installed.
class RealEngine : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "duckdb") options.release = tests::kDuckdb;
    if (GetParam() == "mysql") options.release = std::filesystem::absolute(tests::kMysql);
    if (options.release && !std::filesystem::exists(*options.release)) GTEST_SKIP() << "no " << GetParam();
    engine = engine_kind().load(options).open_engine(/*in_process=*/true);
    dialect = probe_dialect(*engine, engine_kind().traits);
  }

  static const EngineKind& engine_kind() { return engine_kind_named(GetParam()); }

  DomainOptions options;
  std::shared_ptr<targets::sql::Engine> engine;
  m::Dialect dialect;
};

inline std::string engine_name(const testing::TestParamInfo<std::string>& info) { return info.param; }

}  // namespace emifuzz::oracles::sql
