#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "targets/sql/engine.h"

namespace emifuzz::targets::sql {

struct Request {
  Limits limits{};
  std::vector<std::string> commands;
};

struct Reply {
  Result result;
  /// The engine's total.
  double cpu_seconds = 0;
};

/// One end of a socket between two forks of this program. It owns the descriptor.
class Wire {
 public:
  explicit Wire(int descriptor) : descriptor_(descriptor) {}
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  ~Wire();

  /// Whether the other end is gone shows when receiving, so these ignore it.
  void send(std::span<const std::string> commands, const Limits& limits) const;
  void send(const Reply& reply) const;

  /// Empty once the other end is gone.
  std::optional<Request> receive_request();
  std::optional<Reply> receive_reply();

 private:
  struct Closed : std::exception {};

  void write_all(std::string_view bytes) const;
  std::string take_bytes(std::size_t count);
  template <typename Plain>
  Plain take();
  Value take_value();

  int descriptor_;
  std::string received_;
  std::size_t taken_ = 0;
};

}  // namespace emifuzz::targets::sql
