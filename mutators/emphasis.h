#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace emifuzz::mutators {

/// How much more or less often than usual to choose each relation, mutator or family of cases. A relation or
/// a mutator goes by its name, and a family by that of its counter, such as "family/nest".
class Emphasis {
 public:
  static constexpr int kUsual = 100;

  void set(std::string name, int percent) { percents_[std::move(name)] = percent; }
  /// Returns the weight of `name`, in percent of the usual.
  [[nodiscard]] int of(std::string_view name) const {
    const auto found = percents_.find(name);
    return found == percents_.end() ? kUsual : found->second;
  }

  /// Writes a line for each name that is set.
  [[nodiscard]] std::string to_text() const;
  static Emphasis from_text(std::string_view text);

 private:
  std::map<std::string, int, std::less<>> percents_;
};

}  // namespace emifuzz::mutators
