#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

/// Encodes values for another fork of this program: trivially copyable types without pointers, strings,
/// vectors, variants, and any struct that lists its members as `static auto fields(auto& self) { return
/// std::tie(...); }`. A span is encoded like a vector, and a string view like a string.
namespace emifuzz::targets::process {

template <typename T>
void encode(std::string& out, const T& value) {
  if constexpr (requires { value.size(); }) {
    encode(out, value.size());
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      out += value;
    } else {
      for (const auto& element : value) encode(out, element);
    }
  } else if constexpr (requires { T::fields(value); }) {
    std::apply([&](const auto&... field) { (encode(out, field), ...); }, T::fields(value));
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    encode(out, static_cast<std::uint8_t>(value.index()));
    std::visit([&](const auto& held) { encode(out, held); }, value);
  } else {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T>);
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
}

/// Takes a value from the front of `in`. It never reads past the end, since a target may overwrite what its
/// process sends.
template <typename T>
T decode(std::string_view& in) {
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    const auto size = decode<std::size_t>(in);
    value = in.substr(0, size);
    in.remove_prefix(value.size());
  } else if constexpr (requires { value.size(); }) {
    for (auto count = decode<std::size_t>(in); count > 0 && !in.empty(); --count)
      value.push_back(decode<typename T::value_type>(in));
  } else if constexpr (requires { T::fields(value); }) {
    std::apply([&]<typename... Field>(Field&... field) { ((field = decode<Field>(in)), ...); },
               T::fields(value));
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    [&, index = decode<std::uint8_t>(in)]<typename... Held>(std::variant<Held...>& variant) mutable {
      ((index-- == 0 ? void(variant = decode<Held>(in)) : void()), ...);
    }(value);
  } else {
    in.remove_prefix(in.copy(reinterpret_cast<char*>(&value), sizeof value));
  }
  return value;
}

}  // namespace emifuzz::targets::process
