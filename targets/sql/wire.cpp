#include "targets/sql/wire.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace emifuzz::targets::sql {
namespace {

template <typename Plain>
void put(std::string& out, const Plain& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void put(std::string& out, const std::string& text) {
  put(out, text.size());
  out += text;
}

void put(std::string& out, const Blob& blob) { put(out, blob.bytes); }
void put(std::string& /*out*/, std::monostate /*null*/) {}

}  // namespace

Wire::~Wire() { close(descriptor_); }

void Wire::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

void Wire::send(std::span<const std::string> commands, const Limits& limits) const {
  std::string out;
  put(out, limits);
  put(out, commands.size());
  for (const std::string& command : commands) put(out, command);
  write_all(out);
}

void Wire::send(const Reply& reply) const {
  std::string out;
  put(out, reply.cpu_seconds);
  put(out, reply.result.status);
  put(out, reply.result.steps);
  put(out, reply.result.message);
  put(out, reply.result.rows.size());
  for (const Row& row : reply.result.rows) {
    put(out, row.size());
    for (const Value& value : row) {
      put(out, static_cast<std::uint8_t>(value.index()));
      std::visit([&](const auto& held) { put(out, held); }, value);
    }
  }
  write_all(out);
}

std::string Wire::take_bytes(std::size_t count) {
  while (received_.size() - taken_ < count) {
    received_.erase(0, taken_);
    taken_ = 0;
    std::array<char, 65536> chunk;
    const ssize_t got = read(descriptor_, chunk.data(), chunk.size());
    if (got == 0 || (got < 0 && errno != EINTR)) throw Closed();
    if (got > 0) received_.append(chunk.data(), static_cast<std::size_t>(got));
  }
  taken_ += count;
  return received_.substr(taken_ - count, count);
}

template <typename Plain>
Plain Wire::take() {
  if constexpr (std::is_same_v<Plain, std::string>) {
    return take_bytes(take<std::size_t>());
  } else {
    Plain value{};
    std::memcpy(&value, take_bytes(sizeof value).data(), sizeof value);
    return value;
  }
}

Value Wire::take_value() {
  switch (take<std::uint8_t>()) {
    case 1: return take<std::int64_t>();
    case 2: return take<double>();
    case 3: return take<std::string>();
    case 4: return Blob{take<std::string>()};
    default: return {};
  }
}

std::optional<Request> Wire::receive_request() try {
  Request request{take<Limits>(), {}};
  for (auto count = take<std::size_t>(); count > 0; --count) request.commands.push_back(take<std::string>());
  return request;
} catch (const Closed&) {
  return std::nullopt;
}

std::optional<Reply> Wire::receive_reply() try {
  Reply reply;
  reply.cpu_seconds = take<double>();
  reply.result.status = take<Status>();
  reply.result.steps = take<std::uint64_t>();
  reply.result.message = take<std::string>();
  for (auto rows = take<std::size_t>(); rows > 0; --rows) {
    Row& row = reply.result.rows.emplace_back();
    for (auto width = take<std::size_t>(); width > 0; --width) row.push_back(take_value());
  }
  return reply;
} catch (const Closed&) {
  return std::nullopt;
}

}  // namespace emifuzz::targets::sql
