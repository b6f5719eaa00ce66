#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "targets/process/descriptor.h"
#include "targets/process/encoding.h"

namespace emifuzz::targets::process {

/// Returns the two ends of a new stream socket.
std::array<Descriptor, 2> make_socket_pair();
/// Returns false if the other end is gone.
bool send_all(const Descriptor& socket, std::string_view bytes);

/// One end of a socket between two forks of this program. It carries whole values, as encoding.h writes them.
class Channel {
 public:
  explicit Channel(Descriptor socket = Descriptor()) : socket_(std::move(socket)) {}

  /// Sends the values as one frame, which a struct with the same fields receives. Returns false if the other
  /// end is gone.
  bool send(const auto&... values) const {
    std::string frame(sizeof(std::size_t), '\0');
    (encode(frame, values), ...);
    return send_frame(frame);
  }

  /// Returns the next frame. It returns nothing once the other end is gone or, unless it `waits`, if no whole
  /// frame has arrived yet.
  template <typename T>
  std::optional<T> receive(bool waits = true) {
    std::optional<std::string_view> frame = receive_frame(waits);
    return frame ? std::optional(decode<T>(*frame)) : std::nullopt;
  }

  /// Says whether `receive` has met the end of the stream.
  [[nodiscard]] bool is_closed() const { return is_closed_; }
  [[nodiscard]] int descriptor() const { return socket_.get(); }

 private:
  bool send_frame(std::string& frame) const;
  std::optional<std::string_view> receive_frame(bool waits);

  Descriptor socket_;
  std::string received_;
  std::size_t taken_ = 0;
  bool is_closed_ = false;
};

}  // namespace emifuzz::targets::process
