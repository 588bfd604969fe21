#include "console.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include <docalc/base/error.hpp>
#include <docalc/base/interrupt.hpp>
#include <docalc/data/engines.hpp>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace docalc::cli {
namespace {

std::atomic<const char*> draft_to_remove = nullptr;
std::atomic<int> pending_signal = 0;
std::atomic<bool> progress_shown = false;

void remove_draft() {
  if (const char* const draft = draft_to_remove) unlink(draft);
}

void stop_by(int signal) {
  remove_draft();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// A server that works for the program must be told first, unless the user asks twice.
extern "C" void remove_draft_and_stop(int signal) {
  const bool can_wait = signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
  if (!can_wait || !RemoteWork::is_running() || pending_signal.exchange(signal) != 0) stop_by(signal);
}

/// No catch in the library knows this type.
struct Stopped {};

void clear_progress() {
  if (progress_shown.exchange(false)) std::fputs("\r\x1b[K", stderr);
}

/// Not an Error, because no later job could print either.
[[noreturn]] void fail_to_print() {
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

}  // namespace

Console::Console(const std::optional<std::string>& file, const std::string& colour) {
  sigset_t stops;
  sigemptyset(&stops);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGABRT}) {
    sigaddset(&stops, signal);
    if (std::signal(signal, remove_draft_and_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  if (file && *file != "-" && *file != "/dev/stdout") {
    // No signal may come between the making of the draft and the handler's knowing of it.
    sigprocmask(SIG_BLOCK, &stops, nullptr);
    draft_to_remove = file_.emplace(*file).draft().c_str();
    sigprocmask(SIG_UNBLOCK, &stops, nullptr);
  }
  std::signal(SIGXFSZ, SIG_IGN);
  const bool terminal = !file_ && isatty(STDOUT_FILENO) != 0;
  const char* const no_colour = std::getenv("NO_COLOR");
  style_.colour =
      colour == "always" || (colour == "auto" && terminal && (no_colour == nullptr || *no_colour == '\0'));
  if (winsize size{}; terminal && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    style_.width = std::clamp<std::size_t>(size.ws_col, 40, 160);
  }
}

Console::~Console() { draft_to_remove = nullptr; }

void Console::print(std::string_view text) {
  clear_progress();
  printed_ = true;
  if (file_) return file_->write(text);
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_print();
}

void Console::note(std::string_view message) {
  clear_progress();
  std::fflush(stdout);
  std::fputs(fmt::format("{}\n", message).c_str(), stderr);
}

void Console::note(const Error& error) {
  note(error.place() ? error.what() : fmt::format("docalc: {}", error.what()));
}

void Console::progress(std::string_view message) {
  if (isatty(STDERR_FILENO) == 0) return;
  std::fputs(fmt::format("\r{}\x1b[K", message).c_str(), stderr);
  progress_shown = true;
}

Outcome Console::attempt(const std::function<Outcome()>& job) {
  const InterruptHook hook([] {
    if (pending_signal != 0) throw Stopped{};
  });
  try {
    const Outcome outcome = job();
    checkpoint();
    return outcome;
  } catch (const Stopped&) {
    stop_by(pending_signal);
    return Outcome::undecided;
  } catch (const Error& error) {
    note(error);
    return dynamic_cast<const Undecided*>(&error) != nullptr ? Outcome::undecided : Outcome::bad_input;
  }
}

void Console::stop_for_memory() {
  remove_draft();
  clear_progress();
  std::fflush(stdout);
  std::fputs("docalc: out of memory\n", stderr);
  std::_Exit(static_cast<int>(Outcome::undecided));
}

void Console::finish(bool keep) {
  clear_progress();
  if (file_ && keep) file_->commit();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_to_print();
}

}  // namespace docalc::cli
