#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include <docalc/base/source.hpp>

namespace docalc {

/// A failure that is explained to the user. `what()` is the whole report: place, cause, excerpt and help.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause, const std::string& help = {});
  Error(const Place& place, const std::string& cause, const std::string& help = {});

  const std::optional<Place>& place() const { return place_; }
  const std::string& cause() const { return cause_; }
  const std::string& help() const { return help_; }

 private:
  std::optional<Place> place_;
  std::string cause_;
  std::string help_;
};

/// The input is wrong, and the user can mend it. Exit code 2.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The input is fine but does not settle the question, or a budget ran out. Exit code 3.
class Undecided : public Error {
 public:
  using Error::Error;
};

/// "file:line:column"
std::string location(const Place& place);

/// The place's line with carets under it: two lines. A long line is cut down to the part around the place.
std::string excerpt(const Place& place);

}  // namespace docalc
