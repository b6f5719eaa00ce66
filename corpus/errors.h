#pragma once

#include <stdexcept>

namespace emifuzz::corpus {

/// What the user named cannot be used. The message is one line, and starts with the path if there is one.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Something could not be stored. What was stored before is intact.
class WriteFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace emifuzz::corpus
