// What old extensions expect of ATen itself. It includes nothing, so that -include costs nothing.
#pragma once

#ifdef __cplusplus

#define AT_CHECK(...) TORCH_CHECK(__VA_ARGS__)

// The AT_DISPATCH macros pass their first argument here, which lets it be `tensor.type()`.
namespace detail {
template <class Type> auto scalar_type(const Type &type) -> decltype(type.scalarType()) {
    return type.scalarType();
}
} // namespace detail

#endif
