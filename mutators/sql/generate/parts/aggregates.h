#pragma once

#include "mutators/sql/generate/parts/part.h"

namespace emifuzz::mutators::sql {

/// Makes calls of aggregate and window functions.
class AggregateGenerator : Part {
 public:
  using Part::Part;

  Node aggregate(const Visible& visible);
  Node window_call(const Visible& visible);

 private:
  Node window_function(const Visible& own);
  Node frame(bool one_key);
};

}  // namespace emifuzz::mutators::sql
