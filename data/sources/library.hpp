#pragma once

#include <exception>
#include <memory>
#include <utility>

#include <docalc/base/shared_library.hpp>
#include <docalc/base/text.hpp>
#include <fmt/format.h>

/// In a struct that has a SharedLibrary `library`: a member for one of its functions, as its header declares
/// it.
#define DOCALC_IMPORT(name) decltype(&::name) name = library.function(#name)

/// Working with C libraries.
namespace docalc {

/// Throws InputError if none of the files can be loaded.
inline SharedLibrary required_library(std::initializer_list<const char*> files, std::string_view purpose,
                                      std::string_view package) {
  const SharedLibrary library(files);
  if (library.is_loaded()) return library;
  throw InputError(fmt::format("{} needs the library {}, which is not installed", purpose, *files.begin()),
                   fmt::format("On Debian, install the package {}.", package));
}

/// The one instance of a struct of imports. It is made on first use.
template <class Imports>
const Imports& loaded() {
  static const Imports imports;
  return imports;
}

/// An object of the library, with the function that frees it.
template <class Object, class Free>
auto owned(Object* object, Free free) {
  return std::unique_ptr<Object, Free>(object, free);
}

/// Nothing may be thrown through a C library. This keeps what a callback throws until the library has
/// returned.
class Callbacks {
 public:
  /// False once one has failed.
  template <class Work>
  bool run(Work work) noexcept {
    try {
      if (!thrown_) work();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    return !thrown_;
  }
  void rethrow() {
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  }

 private:
  std::exception_ptr thrown_;
};

[[noreturn]] inline void refuse_damaged(const std::string& name, std::string_view kind,
                                        std::string_view cause) {
  throw InputError(fmt::format("{} is damaged, or is not {}: {}", name, kind, printable(cause)));
}

}  // namespace docalc
