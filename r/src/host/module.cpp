#include <chrono>
#include <cmath>
#include <mutex>
#include <thread>

#include <docalc/api/job.hpp>
#include <docalc/base/files.hpp>
#include <docalc/base/interrupt.hpp>
#include <docalc/data/cell.hpp>
#include <docalc/data/engines.hpp>

#include "convert.hpp"

namespace docalc::r {
namespace {

using namespace cpp11::literals;
using List = cpp11::writable::list;

/// A plain copy of a list that has grown would keep its spare room as items.
cpp11::sexp finished(const List& list) { return static_cast<SEXP>(list); }

/// R wants to jump out of the call. No catch in the library knows this type.
struct Jump {
  SEXP token;
};

template <class Work>
void from_the_engine(Work work) {
  try {
    work();
  } catch (const cpp11::unwind_exception& jump) {
    throw Jump{jump.token};
  }
}

/// Only R's own thread may speak to R, so the statements of other threads wait for it.
class StatementLog {
 public:
  void add(std::string_view statement) {
    {
      const std::lock_guard lock(mutex_);
      waiting_.emplace_back(statement);
    }
    if (std::this_thread::get_id() == thread_) show();
  }
  void show() {
    std::unique_lock lock(mutex_);
    const Strings statements = std::exchange(waiting_, {});
    lock.unlock();
    for (const std::string& statement : statements)
      from_the_engine([&] { cpp11::package("base")["message"](statement); });
  }

 private:
  std::thread::id thread_ = std::this_thread::get_id();
  std::mutex mutex_;
  Strings waiting_;
} statement_log;

/// The R side signals the condition, with the user's call.
cpp11::sexp failure(const char* kind, const Error& error) {
  List parts(
      {"kind"_nm = kind, "message"_nm = error.what(), "cause"_nm = error.cause(), "help"_nm = error.help()});
  if (const std::optional<Place>& place = error.place()) {
    const Position position = place->source.position(place->span.begin);
    parts.push_back("file"_nm = std::string(place->source.name()));
    parts.push_back("line"_nm = static_cast<int>(position.line));
    parts.push_back("column"_nm = static_cast<int>(position.column));
  }
  parts.attr("class") = "failure";
  return finished(parts);
}

/// The body of each function that R calls. It looks for an interrupt now and then.
template <class Work>
SEXP for_r(Work work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval(50);
  BEGIN_CPP11
  try {
    const InterruptHook hook([&, next = Clock::now() + interval]() mutable {
      if (Clock::now() < next) return;
      from_the_engine(cpp11::check_user_interrupt);
      next = Clock::now() + interval;
    });
    const cpp11::sexp value(work());
    statement_log.show();
    return value;
  } catch (const Jump& jump) {
    throw cpp11::unwind_exception(jump.token);
  } catch (const Undecided& error) {
    return failure("undecided", error);
  } catch (const Error& error) {
    return failure("input_error", error);
  } catch (const WrongType& error) {
    return failure("input_error", Error(error.what()));
  }
  END_CPP11
}

std::string string_of(SEXP text) { return cpp11::as_cpp<std::string>(text); }

/// R/call.R has brought the value to one of these forms.
Argument argument_of(SEXP value) {
  if (Rf_isLogical(value)) return cpp11::as_cpp<bool>(value);
  if (Rf_isNumeric(value)) {
    const double number = Rf_asReal(value);
    const bool is_count =
        number >= 0 && number == std::floor(number) && number < static_cast<double>(SIZE_MAX);
    return is_count ? Argument(static_cast<std::size_t>(number)) : Argument(number);
  }
  if (Rf_isString(value))
    return Rf_xlength(value) == 1 ? Argument(string_of(value)) : Argument(cpp11::as_cpp<Strings>(value));
  const cpp11::list parts(value);
  if (Rf_inherits(value, "document")) return FileOrText{string_of(parts[0]), string_of(parts[1])};
  std::vector<Data> sets;
  for (SEXP set : parts) sets.push_back(Rf_isString(set) ? Data(string_of(set)) : data_in_memory(set));
  return sets;
}

Call call_of(const cpp11::list& arguments) {
  Call call;
  for (R_xlen_t at = 0; at < arguments.size(); ++at)
    call.arguments.emplace(std::string(arguments.names()[at]), argument_of(arguments[at]));
  return call;
}

/// A result is held by an empty raw vector of this class. R cannot save a pointer, so it saves the result's
/// texts in its place.
R_altrep_class_t handle_class;

void define_handles(DllInfo* library) {
  handle_class = R_make_altraw_class("handle", "docalc", library);
  R_set_altrep_Length_method(handle_class, [](SEXP) { return R_xlen_t{0}; });
  R_set_altvec_Dataptr_method(handle_class, [](SEXP, Rboolean) -> void* { return &handle_class; });
  R_set_altrep_Duplicate_method(handle_class, [](SEXP handle, Rboolean) { return handle; });
  R_set_altrep_Serialized_state_method(handle_class, [](SEXP handle) {
    return for_r([&] { return cpp11::package("docalc")["all_texts"](handle, R_altrep_data2(handle)); });
  });
  R_set_altrep_Unserialize_method(handle_class, [](SEXP, SEXP texts) { return texts; });
}

SEXP run(SEXP name, SEXP arguments) {
  return for_r([&] {
    const Job& job = job_named(string_of(name));
    const cpp11::external_pointer<JobResult> result(new JobResult(job.run(call_of(arguments))));
    const bool has_fields =
        job.formats.front() != Format::csv && std::ranges::count(job.formats, Format::json) > 0;
    const cpp11::sexp answers = answers_in(has_fields ? result->rendered(Format::json) : "");
    answers.attr("handle") = cpp11::sexp(cpp11::safe[R_new_altrep](handle_class, result, name));
    answers.attr("exit_code") = static_cast<int>(result->outcome);
    return answers;
  });
}

SEXP render(SEXP handle, SEXP format_name, SEXP style) {
  return for_r([&] {
    if (!R_altrep_inherits(handle, handle_class)) throw InputError("this result was saved without its texts");
    const Call call = call_of(style);
    for (const auto& [name, value] : call.arguments) {
      if (std::ranges::count(options_of<StyleOptions>(), name, &Option::name) == 0)
        throw WrongType("format takes no " + name);
    }
    const Format format = format_named(string_of(format_name));
    const cpp11::external_pointer<JobResult> result(R_altrep_data1(handle));
    return cpp11::as_sexp(result->rendered(format, call.as<StyleOptions>().applied({}, format)));
  });
}

SEXP job_table() {
  return for_r([] {
    constexpr std::array kinds = {"flag", "count", "number", "word", "words",    "lines",
                                  "text", "path",  "paths",  "data", "data_sets"};
    List table;
    for (const Job& job : jobs()) {
      List parameters;
      for (const Parameter& one : job.parameters()) {
        parameters.push_back(List({"name"_nm = std::string(one.name), "value"_nm = std::string(one.value),
                                   "kind"_nm = kinds.at(static_cast<std::size_t>(one.kind)),
                                   "description"_nm = one.description(), "required"_nm = one.required}));
      }
      Strings formats;
      for (const Format format : job.formats) formats.emplace_back(name_of(format));
      table.push_back(List({"name"_nm = std::string(job.name), "summary"_nm = std::string(job.summary),
                            "result"_nm = std::string(job.result), "formats"_nm = formats,
                            "leading"_nm = Strings(job.leading.begin(), job.leading.end()),
                            "parameters"_nm = finished(parameters)}));
    }
    return finished(table);
  });
}

/// The suffix itself if it is unknown, for the error that rendering will give.
SEXP format_of_file(SEXP path) {
  return for_r([&] {
    const std::string suffix = std::filesystem::path(string_of(path)).extension().string();
    const std::vector<Format> formats = formats_of_file(suffix);
    return cpp11::as_sexp(formats.empty() ? suffix : std::string(name_of(formats.front())));
  });
}

SEXP write_file(SEXP path, SEXP text) {
  return for_r([&] {
    OutputFile file(string_of(path));
    file.write(string_of(text));
    file.commit();
    return R_NilValue;
  });
}

SEXP names_a_summary(SEXP text) {
  return for_r([&] { return cpp11::as_sexp(means_summary(string_of(text))); });
}

template <class... Arguments>
R_CallMethodDef routine(const char* name, SEXP (*function)(Arguments...)) {
  return {name, reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(function)), sizeof...(Arguments)};
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void R_init_docalc(DllInfo* library) {
  static const R_CallMethodDef routines[] = {routine("run", run),
                                             routine("render", render),
                                             routine("job_table", job_table),
                                             routine("format_of_file", format_of_file),
                                             routine("write_file", write_file),
                                             routine("names_a_summary", names_a_summary),
                                             {}};
  R_registerRoutines(library, nullptr, routines, nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
  define_handles(library);
  spell_options_with(flag_spelling);
  sql_log() = [](std::string_view statement) { statement_log.add(statement); };
}

}  // namespace docalc::r
