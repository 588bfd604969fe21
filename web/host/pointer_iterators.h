// Read before every file. It makes the iterators of std::array and std::string_view pointers, as they are in
// libstdc++. No compiled part of libc++ depends on that.
#include <version>
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW
