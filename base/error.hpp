#pragma once

#include <cstdint>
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

/// The text with a star for each byte of a password in an address. No error has one.
std::string without_passwords(std::string text);

/// "file:line:column"
std::string location(const Place& place);

/// The place's line with carets under it: two lines. A long line is cut down to the part around the place.
std::string excerpt(const Place& place);

/// Does the work, and gives the place to an InputError of it that has none.
template <class Work>
decltype(auto) at_place(const Place& place, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    if (error.place()) throw;
    throw InputError(place, error.cause(), error.help());
  }
}

/// The error's cause and help as sentences, for a result that reports it beside other answers.
std::string sentences(const Error& error);

/// How a job ended. The numbers are the program's exit codes.
enum class Outcome : std::uint8_t { answered = 0, flawed = 1, bad_input = 2, undecided = 3 };

/// The one to report for two jobs: bad input before a flawed proof, and that before an undecided answer.
Outcome worse(Outcome a, Outcome b);

}  // namespace docalc
