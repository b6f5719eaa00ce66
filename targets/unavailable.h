#pragma once

#include <stdexcept>

namespace emifuzz::targets {

/// The system that the user named is missing or is not what they said. The message is one line for them.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace emifuzz::targets
