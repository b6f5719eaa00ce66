#include "targets/process/channel.h"

#include <sys/socket.h>

#include <cstring>

#include <llvm/Support/Errno.h>

namespace emifuzz::targets::process {

std::array<Descriptor, 2> make_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_errno("cannot make a socket");
  // A large buffer lets a child go on while its parent waits for the disk.
  constexpr int kBufferBytes = 1 << 20;
  setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &kBufferBytes, sizeof kBufferBytes);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool send_all(const Descriptor& socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent =
        llvm::sys::RetryAfterSignal(-1, ::send, socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

bool Channel::send_frame(std::string& frame) const {
  const std::size_t size = frame.size() - sizeof size;
  std::memcpy(frame.data(), &size, sizeof size);
  return send_all(socket_, frame);
}

std::optional<std::string_view> Channel::receive_frame(bool waits) {
  while (true) {
    std::string_view rest = std::string_view(received_).substr(taken_);
    if (rest.size() >= sizeof(std::size_t)) {
      if (const auto size = decode<std::size_t>(rest); size <= rest.size()) {
        taken_ += sizeof size + size;
        return rest.substr(0, size);
      }
    }
    received_.erase(0, std::exchange(taken_, 0));
    std::array<char, 1 << 16> block;
    const ssize_t count = llvm::sys::RetryAfterSignal(-1, recv, socket_.get(), block.data(), block.size(),
                                                      waits ? 0 : MSG_DONTWAIT);
    is_closed_ = count == 0 || (count < 0 && errno != EAGAIN);
    if (count <= 0) return std::nullopt;
    received_.append(block.data(), static_cast<std::size_t>(count));
  }
}

}  // namespace emifuzz::targets::process
