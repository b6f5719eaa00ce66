#include <algorithm>
#include <array>

#include "mutators/c/generator/policy.h"

namespace emifuzz::mutators::c::generator {
namespace {

struct Operator {
  Operators group;
  int weight;
  /// `form` explains the letters.
  std::string_view pattern;
};

using enum Operators;

constexpr auto kOperators = std::to_array<Operator>({
    {sum, 60, "x + y"},
    {sum, 50, "x - y"},
    {sum, 20, "-x"},
    {product, 60, "x * y"},
    {product, 22, "x / p"},
    {product, 16, "x % p"},
    {product, 6, "x / y"},
    {product, 5, "x % y"},
    {bitwise, 40, "x & y"},
    {bitwise, 35, "x | y"},
    {bitwise, 35, "x ^ y"},
    {bitwise, 18, "~x"},
    {shift, 45, "x >> n"},
    {shift, 35, "x << n"},
    {shift, 5, "p << x"},
    {shift, 4, "p >> x"},
    {shift, 4, "x >> (B - 1)"},
    {shift, 6, "(U)((U)x << r | (U)x >> (B - r))"},
    {shift, 4, "(U)((U)x << (y & (B - 1)) | (U)x >> (-(U)y & (B - 1)))"},
    {shift, 3, "(U)x << r | (U)y >> (B - r)"},
    {comparison, 40, "c"},
    {comparison, 14, "!x"},
    {comparison, 6, "-c"},
    {comparison, 8, "c && d"},
    {comparison, 8, "c || d"},
    {comparison, 6, "c & d"},
    {comparison, 6, "c | d"},
    {comparison, 4, "c ^ d"},
    {comparison, 3, "c == d"},
    {choice, 40, "c ? x : y"},
    {choice, 8, "c ? x : 0"},
    {choice, 6, "c ? k : m"},
    {choice, 15, "x < y ? x : y"},
    {choice, 15, "x > y ? x : y"},
    {choice, 4, "x <= y ? x : y"},
    {choice, 4, "x >= y ? x : y"},
    {choice, 14, "x < 0 ? -x : x"},
    {choice, 3, "x > 0 ? -x : x"},
    {conversion, 35, "(T)x"},
    {conversion, 35, "(A)x"},
    {conversion, 6, "(N)x"},
    {conversion, 6, "(W)x"},
    {conversion, 5, "(U)x"},
    {conversion, 5, "(I)x"},
    // Vector units have instructions for these.
    {widening, 14, "(S)((W)x * (S)y >> B)"},
    {widening, 8, "(W)x * y >> n"},
    {widening, 6, "(W)x * y"},
    {widening, 3, "(((W)x * (S)y >> (B - 2)) + 1) >> 1"},
    {widening, 4, "((W)x + (1 << r >> 1)) >> r"},
    {widening, 7, "((W)x + (S)y + 1) >> 1"},
    {widening, 5, "((W)x + (S)y) >> 1"},
    {widening, 6, "x > y ? x - y : y - x"},
    {widening, 5, "(W)x - y < 0 ? y - (W)x : (W)x - y"},
    {widening, 6, "(U)((U)x + (U)y) < (U)x ? (U)-1 : (U)((U)x + (U)y)"},
    {widening, 3, "(U)((U)x + (U)y) | -(U)((U)((U)x + (U)y) < (U)x)"},
    {widening, 6, "x > y ? x - y : 0"},
    {widening, 3, "(x - y) & -(x >= y)"},
    {widening, 7, "(N)(x < L ? L : x > H ? H : x)"},
    {widening, 4, "(N)(x > H ? H : x)"},
    {widening, 3, "x < 0 ? 0 : x > 255 ? 255 : x"},
    {widening, 3, "(W)x + y > M ? M : (W)x + y < ~M ? ~M : (W)x + y"},
    {widening, 3, "(W)x * y > M ? M : (W)x * y"},
    // Optimisers match these, and here meet them with types and operands for which a rule may not hold.
    {identity, 4, "(T)(x + y) < x ? -1 : x + y"},
    {identity, 4, "(x & y) + ((x ^ y) >> 1)"},
    {identity, 3, "(x | y) - ((x ^ y) >> 1)"},
    {identity, 4, "(i64)x * y >> 32"},
    {identity, 4, "x != 0 && (T)(x * y) / x != y"},
    {identity, 4, "x / k * k + x % m"},
    {identity, 4, "x - x / y * y"},
    {identity, 4, "x * k / m"},
    {identity, 4, "x * k % m == 0"},
    {identity, 4, "x % k == m"},
    {identity, 4, "(x + k) / m < y / m"},
    {identity, 3, "(x + y - 1) / y"},
    {identity, 4, "(x < 0 ? -x : x) % k"},
    {identity, 4, "x < 0 ? ~x : x"},
    {identity, 4, "(x ^ (x >> (B - 1))) - (x >> (B - 1))"},
    {identity, 4, "(x > 0) - (x < 0)"},
    {identity, 4, "(x > y) - (x < y) < z"},
    {identity, 3, "x == y ? 0 : x < y ? -1 : 1"},
    {identity, 4, "-(x < y) & z"},
    {identity, 4, "(x != 0) * y + z"},
    {identity, 4, "x == 0 ? y : (x * y) | z"},
    {identity, 4, "(x & (x - 1)) == 0"},
    {identity, 4, "(x & -x) > y"},
    {identity, 3, "x ^ (x - 1)"},
    {identity, 4, "(x | y) & (x == y)"},
    {identity, 4, "(x & ~z) | (y & z)"},
    {identity, 4, "((x ^ y) & z) ^ y"},
    {identity, 4, "(x | y) - (x & y)"},
    {identity, 4, "((x & k) == 0) & ((x & m) != 0)"},
    {identity, 4, "x & k ? y | m : y"},
    {identity, 4, "x & 1 ? y : y ^ z"},
    {identity, 4, "(T)(x << r) >> r == x"},
    {identity, 4, "(x + k) & ~(k - 1)"},
    {identity, 4, "(T)x == x ? x : x < 0 ? k : m"},
    {identity, 4, "(T)(x - k) <= (T)(m - k)"},
    {identity, 4, "(x < k ? x : k) < (y > m ? y : m)"},
    {identity, 4, "(x - y) + (y - z) > x - z"},
    {identity, 4, "~x + y < ~z"},
    {identity, 3, "x | (U)1 << n"},
    {identity, 3, "x & ~((U)1 << n)"},
    {identity, 3, "x ^ (U)1 << n"},
    {identity, 3, "x & (((U)1 << n) - 1)"},
    {identity, 3, "x >> n & k"},
    {identity, 3, "(I)((U)x << r) >> n"},
    {bit_count, 10, "popcount(x)"},
    {bit_count, 4, "parity(x)"},
    {bit_count, 5, "x ? clz(x) : B"},
    {bit_count, 3, "x ? clz(x) : k"},
    {bit_count, 4, "clz(x | 1)"},
    {bit_count, 5, "x ? ctz(x) : B"},
    {bit_count, 3, "x ? ctz(x) : k"},
    {bit_count, 4, "ffs(x)"},
    {bit_count, 4, "clrsb(x)"},
    {bit_count, 7, "bswap(x)"},
});

}  // namespace

std::string_view any_operator(std::initializer_list<Operators> groups, const Policy& policy, Random& random) {
  std::array<int, kOperators.size()> weights{};
  std::ranges::transform(kOperators, weights.begin(), [&](const Operator& entry) {
    const bool is_available = entry.group != bit_count || policy.has(Extension::gnu);
    return is_available && std::ranges::count(groups, entry.group) != 0 ? entry.weight : 0;
  });
  return kOperators.at(random.weighted(weights)).pattern;
}

}  // namespace emifuzz::mutators::c::generator
