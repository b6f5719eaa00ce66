#include "fuzzer/report/html/plot.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::report {
namespace {

constexpr double kLeft = 40;
constexpr double kRight = 322;
constexpr double kTop = 10;
constexpr double kBottom = 160;

/// Returns 1, 2 or 5 times a power of ten, so that at most five steps reach `highest`.
double tick_step(double highest) {
  const double power = std::pow(10, std::floor(std::log10(highest / 5)));
  for (const double factor : {1, 2, 5})
    if (5 * factor * power >= highest) return factor * power;
  return 10 * power;
}

std::string short_number(double value) {
  if (value >= 1e6) return fmt::format("{:g}M", value / 1e6);
  return value >= 1e3 ? fmt::format("{:g}k", value / 1e3) : fmt::format("{:g}", value);
}

std::pair<double, const char*> time_unit(double seconds) {
  if (seconds > 5 * 86400) return {86400, "d"};
  if (seconds > 5 * 3600) return {3600, "h"};
  return seconds > 5 * 60 ? std::pair(60.0, "m") : std::pair(1.0, "s");
}

}  // namespace

std::string plot(std::string_view title, const std::vector<std::vector<Point>>& series) {
  Point most{.cpu_seconds = 0.1, .value = 5};
  for (const std::vector<Point>& points : series)
    for (const Point& point : points)
      most = {std::max(most.cpu_seconds, point.cpu_seconds), std::max(most.value, point.value)};
  const double step = tick_step(most.value);
  const int steps = static_cast<int>(std::ceil(most.value / step));
  const auto x_of = [&](double seconds) { return kLeft + (kRight - kLeft) * seconds / most.cpu_seconds; };
  const auto y_of = [&](double value) { return kBottom - (kBottom - kTop) * value / (steps * step); };

  std::string svg;
  for (int tick = 0; tick <= steps; ++tick) {
    svg += fmt::format(
        R"(<path d="M{0} {1:.1f}H{2}"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4}</text>)", kLeft,
        y_of(tick * step), kRight, kLeft - 6, short_number(tick * step));
  }
  const auto [unit, unit_name] = time_unit(most.cpu_seconds);
  const double time_step = tick_step(most.cpu_seconds / unit);
  for (int tick = 0; tick * time_step * unit <= most.cpu_seconds; ++tick) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g}{}</text>)",
                       x_of(tick * time_step * unit), kBottom + 16, tick * time_step, unit_name);
  }
  for (const std::vector<Point>& points : series) {
    svg += R"(<polyline points=")";
    for (const Point& point : points)
      svg += fmt::format("{:.1f},{:.1f} ", x_of(point.cpu_seconds), y_of(point.value));
    svg += R"("/>)";
  }
  return fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 340 182" role="img" aria-label="{0}, over CPU time">{1}</svg></figure>)",
      markup(title), svg);
}

}  // namespace emifuzz::fuzzer::report
