#pragma once

#include <string>

#include "corpus/finding.h"

namespace emifuzz::tests {

/// A reduced finding with every field set.
inline corpus::Finding sample_finding(const std::string& id, const std::string& group = "g1",
                                      const std::string& repro = "13\n") {
  return {
      .id = id,
      .stage = corpus::Stage::reduced,
      .extension = ".toy",
      .target = {"toy",
                 "1.0",
                 "/lib/toy.so",
                 "toy build",
                 {{"library", "toy.so"}, {"compiler", "cc"}, {"runner", ""}, {"arch", "toy64"}}},
      .evidence =
          {"wrong-result", "reorder", {"-O2", "-g"}, "1\n13\n", {"13"}, repro, "twin\n", "13", "0", "sig"},
      .first_case = "5\n1\n13\n",
      .cpu_seconds = 1.5,
      .found_at = "2030-01-02T03:04:05Z",
      .confirmation = {3, 3},
      .reduction = {0.25, 1, 7, true},
      .group = group,
      .blame = "number 13",
      .shape = {"list"},
      .title = "trouble with 13",
      .caught_by = "negate"};
}

}  // namespace emifuzz::tests
