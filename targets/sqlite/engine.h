#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "targets/cpu_time.h"
#include "targets/sql/engine.h"
#include "targets/sqlite/library.h"

namespace emifuzz::targets::sqlite {

/// SQLite in this process.
class Engine final : public sql::Engine {
 public:
  explicit Engine(Library library, std::function<void()> on_progress = {});

  std::vector<sql::Result> run(std::span<const std::string> commands, const sql::Limits& limits) override;
  double cpu_seconds() override { return meter_.read(); }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  sql::Result run_command(const std::string& text);
  void open();
  sql::Result load_image(std::string_view bytes);
  sql::Result prepare(std::string_view text, Statement& statement);
  sql::Result execute(std::string_view text);
  sql::Result execute_kept(const std::string& query);
  sql::Result read_rows(sqlite3_stmt* statement);
  sql::Result set_parameter(std::string_view name_and_value);
  sql::Result plan_features(std::string_view query);

  [[nodiscard]] sql::Value value_at(sqlite3_stmt* statement, int column) const;
  [[nodiscard]] sql::Result error(int code, sql::Status otherwise) const;
  static int count_steps(void* engine);

  Library library_;
  std::function<void()> on_progress_;
  /// What the database reads, if it was loaded.
  std::string image_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_;
  /// After the database, as they must go first.
  std::optional<std::unordered_map<std::string, Statement>> kept_;
  /// Each name with the literal that it is bound to.
  std::map<std::string, std::string> parameters_;
  sql::Limits limits_{};
  std::uint64_t steps_ = 0;
  std::uint64_t most_steps_ = 0;
  CpuMeter meter_;
};

}  // namespace emifuzz::targets::sqlite
