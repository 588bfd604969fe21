// The table of jobs for a web page: a request in JSON, and its reply. ../src/engine/protocol.ts has both.
#include <array>
#include <cstdlib>

#include <docalc/api/job.hpp>
#include <docalc/numeric/regression/trees.hpp>
#include <docalc/render/json.hpp>
#include <docalc/render/picture/graphviz.hpp>

// From imports.js.
extern "C" void host_progress(const char* text);
/// Empty if there is no layout. The caller frees it.
extern "C" char* host_graphviz(const char* dot, const char* engine);

namespace docalc::web {
namespace {

/// A job needs XGBoost. No catch in the library knows this type, so none can go on with another method.
struct NeedsTrees {};

Argument argument_of(const std::string& name, const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_unsigned() && std::in_range<std::size_t>(value.get<std::uint64_t>()))
    return value.get<std::size_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  try {
    if (value.is_array()) return value.get<Strings>();
    return FileOrText{value.at("name").get<std::string>(), value.at("text").get<std::string>()};
  } catch (const Json::exception&) {
    throw WrongType(name + " is no flag, number, string, list of strings or document");
  }
}

Call call_of(const Json& arguments) {
  Call call;
  for (const auto& [name, value] : arguments.items()) call.arguments.emplace(name, argument_of(name, value));
  return call;
}

Json failure(std::string_view kind, const Error& error) {
  Json json{{"kind", kind}, {"cause", error.cause()}, {"help", error.help()}, {"report", error.what()}};
  if (const std::optional<Place>& place = error.place()) {
    json["place"]["file"] = place->source.name();
    json["place"].update(to_json(*place));
  }
  return json;
}

/// The call of a request. A job hears of the format that needs the most from it.
Call job_call(const Job& job, const Json& request) {
  Call call = call_of(request.at("arguments"));
  call.progress = [](std::string_view text) { host_progress(std::string(text).c_str()); };
  for (const Json& output : request.at("outputs")) {
    if (!is_document(call.format)) call.format = format_named(output.at("format").get<std::string>());
  }
  for (const Parameter& parameter : job.parameters()) {
    const auto given = call.arguments.find(parameter.name);
    if (parameter.kind != Parameter::Kind::data_sets || given == call.arguments.end()) continue;
    if (const auto* const paths = std::get_if<Strings>(&given->second))
      given->second = std::vector<Data>(paths->begin(), paths->end());
  }
  return call;
}

std::string rendered(const JobResult& result, Json output) {
  const Format format = format_named(output.at("format").get<std::string>());
  output.erase("format");
  for (const auto& [name, value] : output.items()) {
    if (std::ranges::count(options_of<StyleOptions>(), name, &Option::name) == 0)
      throw WrongType("an output takes no " + name);
  }
  return result.rendered(format, call_of(output).as<StyleOptions>().applied({}, format));
}

/// It offers only a method that it has seen answer.
Json unavailable(const Job& job, Call call) {
  const std::string cause = "this method needs XGBoost's trees, which cannot run in a browser";
  const std::string installed = "The installed program runs it.";
  const auto* const method = std::get_if<std::string>(&call.arguments["method"]);
  if (method != nullptr && *method == "iv") {
    const std::string help = with_options("Give the covariates' `terms`, for two-stage least squares. ");
    return failure("unavailable", Error(cause, help + installed));
  }
  call.format = Format::json;
  for (const char* const other : {"aipw", "plugin"}) {
    call.arguments["method"] = std::string(other);
    try {
      if (job.run(call).outcome != Outcome::answered) continue;
    } catch (const Error&) {
      continue;
    } catch (const NeedsTrees&) {
      continue;
    }
    Json json = failure("unavailable", Error(cause, with_options("`method {}` can. {}", other, installed)));
    json["offer"]["method"] = other;
    return json;
  }
  return failure("unavailable", Error(cause, "No other method answers this query here. " + installed));
}

Json refusal(Json error) { return {{"ok", false}, {"error", std::move(error)}}; }

Json reply_to(const Json& request) try {
  constexpr std::array outcomes = {"answered", "flawed", "bad_input", "undecided"};
  const Job& job = job_named(request.at("job").get<std::string>());
  const Call call = job_call(job, request);
  try {
    const JobResult result = job.run(call);
    Json reply{{"ok", true},
               {"outcome", outcomes.at(static_cast<std::size_t>(result.outcome))},
               {"caption", result.caption},
               {"errors", Json::array()},
               {"outputs", Json::object()}};
    for (const InputError& error : result.errors) reply["errors"].push_back(failure("input", error));
    for (const auto& [key, output] : request.at("outputs").items())
      reply["outputs"][key] = rendered(result, output);
    return reply;
  } catch (const NeedsTrees&) {
    return refusal(unavailable(job, call));
  }
} catch (const Undecided& error) {
  return refusal(failure("undecided", error));
} catch (const Error& error) {
  return refusal(failure("input", error));
} catch (const WrongType& error) {
  return refusal(failure("usage", Error(error.what())));
} catch (const std::bad_alloc&) {
  return refusal(failure("crash", Error("out of memory", "The installed program can use more.")));
} catch (const std::exception& error) {
  return refusal(failure("crash", Error(error.what(), "This is a fault in docalc.")));
}

Json job_table() {
  Json table = Json::array();
  for (const Job& job : jobs()) {
    Json& row = table.emplace_back();
    row = {{"name", job.name}, {"summary", job.summary}, {"styles", job.styles}};
    for (const Format format : job.formats) row["formats"].push_back(name_of(format));
    for (const Parameter& one : job.parameters()) {
      row["parameters"].push_back({{"name", one.name},
                                   {"kind", one.kind_name()},
                                   {"value", one.value},
                                   {"description", one.description()},
                                   {"required", one.required}});
    }
  }
  return table;
}

/// The text lasts until the next call.
const char* lent(const Json& json) {
  static std::string text;
  text = json_line(json);
  return text.c_str();
}

}  // namespace

/// Call it once, first. Gives the version and the table of jobs.
extern "C" const char* docalc_start() {
  spell_options_with(flag_spelling);
  tree_library() = [](const auto&...) -> std::unique_ptr<Trees> { throw NeedsTrees(); };
  graphviz() = [](const std::string& dot, const char* engine) {
    const std::unique_ptr<char, void (*)(void*)> plain(host_graphviz(dot.c_str(), engine), std::free);
    return *plain == '\0' ? std::nullopt : std::optional<std::string>(plain.get());
  };
  return lent({{"version", DOCALC_VERSION}, {"jobs", job_table()}});
}

extern "C" const char* docalc_run(const char* request) { return lent(reply_to(Json::parse(request))); }

}  // namespace docalc::web
