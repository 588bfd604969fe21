#include <chrono>
#include <cstdint>

#include <docalc/api/job.hpp>
#include <docalc/base/error.hpp>
#include <docalc/base/files.hpp>
#include <docalc/base/interrupt.hpp>
#include <docalc/data/arrow.hpp>
#include <docalc/data/cell.hpp>
#include <docalc/data/engines.hpp>
#include <docalc/render/latex.hpp>
#include <docalc/render/style.hpp>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace py = pybind11;
using namespace py::literals;

namespace docalc::python {
namespace {

/// A signal handler has raised an exception, which Python holds. No catch in the library knows this type.
struct Interrupted {};

/// Lets other threads run meanwhile, and looks for Ctrl-C now and then.
template <class Work>
auto unlocked(Work work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval(50);
  try {
    const InterruptHook hook([&, next = Clock::now() + interval]() mutable {
      if (Clock::now() < next) return;
      const py::gil_scoped_acquire lock;
      if (PyErr_CheckSignals() != 0) throw Interrupted{};
      next = Clock::now() + interval;
    });
    const py::gil_scoped_release release;
    return work();
  } catch (const Interrupted&) {
    throw py::error_already_set();
  }
}

/// A file's name need not be UTF-8.
py::str decoded(const std::string& text) {
  PyObject* const object = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
  if (object == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(object);
}

void raise_in_python(const Error& error) {
  const char* const name = dynamic_cast<const Undecided*>(&error) != nullptr ? "Undecided" : "InputError";
  const py::object type = py::module_::import("docalc._errors").attr(name);
  const py::object exception = type(decoded(error.what()));
  exception.attr("cause") = decoded(error.cause());
  exception.attr("help") = decoded(error.help());
  if (const std::optional<Place>& place = error.place()) {
    const Position position = place->source.position(place->span.begin);
    exception.attr("file") = decoded(place->source.name());
    exception.attr("line") = position.line;
    exception.attr("column") = position.column;
  }
  PyErr_SetObject(type.ptr(), exception.ptr());
}

template <class Number>
bool borrow(const py::buffer_info& buffer, std::string_view formats, FrameColumn& column) {
  if (buffer.format.size() != 1 || formats.find(buffer.format.front()) == std::string_view::npos ||
      buffer.itemsize != sizeof(Number) || buffer.ndim != 1 ||
      (buffer.size > 1 && buffer.strides.front() != buffer.itemsize) ||
      (buffer.size > 0 && reinterpret_cast<std::uintptr_t>(buffer.ptr) % alignof(Number) != 0)) {
    return false;
  }
  column.values = std::span(static_cast<const Number*>(buffer.ptr), static_cast<std::size_t>(buffer.size));
  return true;
}

using Column = std::tuple<std::string, py::buffer, std::vector<std::string>>;

/// The arrays are borrowed, and stay locked against resizing as long as a copy of the data lives.
Data data_in_memory(const std::vector<Column>& columns, const std::vector<std::string>& categorical) {
  using Buffers = std::vector<py::buffer_info>;
  const std::shared_ptr<Buffers> buffers(new Buffers, [](const Buffers* held) {
    const py::gil_scoped_acquire lock;
    delete held;
  });
  Frame frame{.owner = buffers};
  for (const auto& [name, array, labels] : columns) {
    const py::buffer_info& buffer = buffers->emplace_back(array.request());
    FrameColumn& column = frame.columns.emplace_back(FrameColumn{name, {}, labels});
    if (!borrow<double>(buffer, "d", column) && !borrow<float>(buffer, "f", column) &&
        !borrow<std::int64_t>(buffer, "lq", column) && !borrow<std::int32_t>(buffer, "il", column) &&
        !borrow<std::int16_t>(buffer, "h", column) && !borrow<std::int8_t>(buffer, "b", column) &&
        !borrow<std::uint8_t>(buffer, "B?", column)) {
      throw py::type_error("the column " + name + " is not a contiguous array of numbers");
    }
  }
  return Data(std::move(frame), categorical);
}

Data data_of_stream(const py::capsule& capsule) {
  auto* const stream =
      static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (stream == nullptr) throw py::error_already_set();
  return unlocked([&] { return arrow_data(*stream); });
}

std::string string_of(py::handle object) {
  return py::isinstance<py::bytes>(object) ? object.cast<std::string>() : std::string(py::str(object));
}

Argument argument_of(const std::string& name, py::handle object) {
  if (py::isinstance<py::str>(object) || py::isinstance<py::bytes>(object)) return string_of(object);
  if (py::isinstance<py::bool_>(object)) return object.cast<bool>();
  if (py::isinstance<FileOrText>(object)) return object.cast<FileOrText>();
  if (py::isinstance<py::list>(object)) {
    if (py::len(object) > 0 && py::isinstance<Data>(object[py::int_(0)]))
      return object.cast<std::vector<Data>>();
    Strings strings;
    for (const py::handle item : object) strings.push_back(string_of(item));
    return strings;
  }
  if (py::isinstance<py::int_>(object) && object >= py::int_(0) && object <= py::int_(SIZE_MAX))
    return object.cast<std::size_t>();
  if (PyNumber_Check(object.ptr()) != 0)
    return py::float_(py::reinterpret_borrow<py::object>(object)).cast<double>();
  throw py::type_error(name + " cannot be a " + Py_TYPE(object.ptr())->tp_name);
}

JobResult run(const std::string& job, const py::dict& given) {
  Call call;
  for (const auto& [key, object] : given) {
    const auto name = key.cast<std::string>();
    call.arguments.emplace(name, argument_of(name, object));
  }
  return unlocked([&] { return job_named(job).run(call); });
}

py::str rendered(const JobResult& result, const std::string& format_name, const py::dict& given) {
  Call call;
  for (const auto& [key, object] : given) {
    const auto name = key.cast<std::string>();
    if (std::ranges::count(options_of<StyleOptions>(), name, &Option::name) == 0)
      throw WrongType("render takes no " + name);
    call.arguments.emplace(name, argument_of(name, object));
  }
  const Format format = format_named(format_name);
  const Style style = call.as<StyleOptions>().applied({}, format);
  return decoded(unlocked([&] { return result.rendered(format, style); }));
}

/// The table, as plain objects.
py::list job_table() {
  const py::object record = py::module_::import("types").attr("SimpleNamespace");
  py::list table;
  for (const Job& job : jobs()) {
    py::list parameters;
    for (const Parameter& one : job.parameters())
      parameters.append(record("name"_a = one.name, "kind"_a = one.kind_name(), "value"_a = one.value,
                               "description"_a = one.description(), "required"_a = one.required));
    table.append(record("name"_a = job.name, "summary"_a = job.summary, "result"_a = job.result,
                        "leading"_a = job.leading, "parameters"_a = parameters));
  }
  return table;
}

/// The suffix itself if it is unknown, for the error that rendering will give.
std::string format_of_suffix(const std::string& suffix) {
  const std::vector<Format> formats = formats_of_file(suffix);
  return formats.empty() ? suffix : std::string(name_of(formats.front()));
}

void write_file(const std::string& path, const std::string& text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace

void bind(py::module_& module) {
  spell_options_with(flag_spelling);
  sql_log() = [](std::string_view statement) {
    const py::gil_scoped_acquire lock;
    py::print(decoded(std::string(statement)), "file"_a = py::module_::import("sys").attr("stderr"));
  };
  module.attr("version") = DOCALC_VERSION;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      raise_in_python(error);
    } catch (const WrongType& error) {
      PyErr_SetString(PyExc_TypeError, error.what());
    }
  });
  py::class_<FileOrText>(module, "Document").def(py::init<std::string, std::optional<std::string>>());
  py::class_<Data>(module, "Data")
      .def(py::init<std::string, std::vector<std::string>>())
      .def(py::init(&data_in_memory))
      .def(py::init(&data_of_stream));
  py::class_<JobResult>(module, "Report")
      .def("exit_code", [](const JobResult& result) { return static_cast<int>(result.outcome); })
      .def("render", &rendered, "format"_a, "style"_a = py::dict());
  module.def("jobs", &job_table);
  module.def("run", &run);
  module.def("write_file", &write_file, py::call_guard<py::gil_scoped_release>());
  module.def("format_of_suffix", &format_of_suffix);
  module.def("means_summary", &means_summary);
  module.def("latex_lines", &latex_lines);
}

}  // namespace docalc::python

PYBIND11_MODULE(_core, module) { docalc::python::bind(module); }
