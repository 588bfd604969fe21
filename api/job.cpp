#include <algorithm>
#include <iterator>

#include <docalc/api/job.hpp>
#include <docalc/base/files.hpp>
#include <docalc/base/text.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "job_files.hpp"

namespace docalc {
namespace {

using Kind = Parameter::Kind;

/// Each conversion throws std::bad_variant_access for an argument of another type.
struct Conversion {
  const Option& option;
  const Argument& given;

  template <class Type>
  bool is() const {
    return std::holds_alternative<Type>(given);
  }
  Strings strings() const {
    return is<Strings>() ? std::get<Strings>(given) : Strings{std::get<std::string>(given)};
  }

  void to(bool& value) const { value = std::get<bool>(given); }
  void to(std::size_t& value) const { value = std::get<std::size_t>(given); }
  void to(double& value) const {
    value = is<double>() ? std::get<double>(given) : static_cast<double>(std::get<std::size_t>(given));
  }
  void to(std::string& value) const {
    const bool is_list = option.value.find(',') != std::string_view::npos;
    value = is_list ? fmt::to_string(fmt::join(strings(), ",")) : std::get<std::string>(given);
  }
  void to(std::filesystem::path& value) const { value = std::get<std::string>(given); }
  void to(LineRange& value) const {
    value = named_lines(fmt::to_string(fmt::join(strings(), "-")), option.name);
  }
  void to(Source& value) const {
    const auto* const file = std::get_if<FileOrText>(&given);
    value = file != nullptr && file->text
                ? Source(file->name, *file->text)
                : read_source(file != nullptr ? file->name : std::get<std::string>(given));
  }
  void to(std::vector<Data>& value) const {
    value = is<std::string>() ? std::vector{Data(std::get<std::string>(given))}
                              : std::get<std::vector<Data>>(given);
  }
  void to(std::optional<Data>& value) const {
    std::vector<Data> all;
    to(all);
    if (all.size() != 1) throw std::bad_variant_access();
    value = all.front();
  }
  template <class Value>
  void to(std::optional<Value>& value) const {
    to(value.emplace());
  }
  template <class Value>
  void to(std::vector<Value>& values) const {
    for (const std::string& item : strings()) Conversion{{}, item}.to(values.emplace_back());
  }
};

/// A type that an option can have.
struct OptionType {
  const std::type_info* type;
  Kind kind;
  const char* expected;
  void (*convert)(const Conversion& conversion, void* member);

  template <class Value>
  static OptionType of(Kind kind, const char* expected) {
    return {&typeid(Value), kind, expected,
            [](const Conversion& conversion, void* member) { conversion.to(*static_cast<Value*>(member)); }};
  }
};

const OptionType& type_of(const Option& option) {
  constexpr const char* whole = "a whole number that is not negative";
  static const std::vector<OptionType> types = {
      OptionType::of<bool>(Kind::flag, "true or false"),
      OptionType::of<std::size_t>(Kind::count, whole),
      OptionType::of<std::optional<std::size_t>>(Kind::count, whole),
      OptionType::of<double>(Kind::number, "a number"),
      OptionType::of<std::optional<double>>(Kind::number, "a number"),
      OptionType::of<std::string>(Kind::word, "a string"),
      OptionType::of<std::optional<std::string>>(Kind::word, "a string"),
      OptionType::of<Strings>(Kind::words, "a string or a list of strings"),
      OptionType::of<LineRange>(Kind::lines, "a first and a last line"),
      OptionType::of<Source>(Kind::text, "text or a path"),
      OptionType::of<std::optional<Source>>(Kind::text, "text or a path"),
      OptionType::of<std::optional<std::filesystem::path>>(Kind::path, "a path"),
      OptionType::of<std::vector<std::filesystem::path>>(Kind::paths, "a path or a list of paths"),
      OptionType::of<std::vector<Source>>(Kind::paths, "a path or a list of paths"),
      OptionType::of<std::optional<Data>>(Kind::data, "one data set"),
      OptionType::of<std::vector<Data>>(Kind::data_sets, "data")};
  const auto found =
      std::ranges::find_if(types, [&](const OptionType& one) { return *one.type == *option.type; });
  if (found == types.end())
    throw std::logic_error(fmt::format("no host can give the option {}", option.name));
  return *found;
}

/// Empty if the option has another type, or no default worth a mention.
template <class Value>
std::string usual_text(const Option& option) {
  if (*option.type != typeid(Value)) return "";
  const auto& usual = *static_cast<const Value*>(option.usual);
  return usual == Value() ? "" : fmt::format("; {} by default", usual);
}

}  // namespace

Parameter::Parameter(const Option& option) : Option(option), kind(type_of(option).kind) {}

std::string_view Parameter::kind_name() const {
  constexpr std::array names = {"flag", "count", "number", "word", "words",    "lines",
                                "text", "path",  "paths",  "data", "data_sets"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string Parameter::description() const {
  return std::string(help) + usual_text<std::size_t>(*this) + usual_text<double>(*this) +
         usual_text<std::string>(*this);
}

std::string JobResult::rendered(Format format, const Style& style) const {
  std::string text;
  write(format, style, [&](std::string_view piece) { text += piece; });
  return text;
}

Style StyleOptions::applied(Style style, Format format) const {
  if (brief && paper)
    throw InputError(with_options("`brief` and `paper` are two levels of detail"), "Choose one.");
  const bool has_preamble = format == Format::latex || format == Format::html;
  if (!has_preamble && (cut_graphs || (fragment && format != Format::markdown)))
    throw InputError(
        with_options("`{}` needs `format latex` or `format html`", cut_graphs ? "cut_graphs" : "fragment"));
  if (brief) style.detail = Detail::brief;
  if (paper) style.detail = Detail::paper;
  style.fragment = fragment;
  style.cut_graphs = cut_graphs;
  style.beside_graph = beside_graph;
  style.ems = ems;
  if ((worlds || starred) && !has_preamble && format != Format::markdown)
    throw InputError(with_options("`{}` needs `format latex`, `format markdown` or `format html`",
                                  worlds ? "worlds" : "starred"));
  constexpr std::array<std::string_view, 3> styles = {"subscript", "superscript", "brackets"};
  const auto* const chosen = std::ranges::find(styles, worlds.value_or("subscript"));
  if (chosen == styles.end())
    throw InputError(with_options("`worlds` is subscript, superscript or brackets"));
  style.notation = {static_cast<Notation::Worlds>(chosen - styles.begin()), starred};
  return style;
}

void Call::fill(const std::vector<Option>& list, void* options) const {
  for (const Option& option : list) {
    const auto given = arguments.find(option.name);
    if (given == arguments.end()) continue;
    const OptionType& type = type_of(option);
    try {
      type.convert({option, given->second}, static_cast<char*>(options) + option.offset);
    } catch (const std::bad_variant_access&) {
      throw WrongType(fmt::format("{} must be {}", option.name, type.expected));
    }
  }
  check_options(list, options);
}

std::vector<Format> reports_and(std::initializer_list<Format> more) {
  std::vector<Format> formats = {Format::text, Format::json, Format::latex, Format::markdown, Format::html};
  std::ranges::copy(more, std::back_inserter(formats));
  return formats;
}

std::vector<Parameter> Job::parameters() const {
  std::vector<Parameter> all;
  for (const Option& option : work.options) {
    if (std::ranges::count(without, option.name) == 0) all.emplace_back(option);
  }
  return all;
}

JobResult Job::run(const Call& call) const {
  for (const auto& [given, value] : call.arguments) {
    if (std::ranges::count(work.options, given, &Option::name) == 0 || std::ranges::count(without, given) > 0)
      throw WrongType(fmt::format("{} takes no {}", name, given));
  }
  for (const Option& option : work.options) {
    if (option.required && !call.arguments.contains(option.name))
      throw InputError(with_options("{} needs `{}`", name, option.name), fmt::format("{}.", option.help));
  }
  return work.run(call, undirected);
}

std::string flag_spelling(std::string_view option, std::string_view value) {
  if (option == "floating") option = "float";  // Other languages keep that word for themselves.
  if (option == "proofs") option = "proof";    // It is given once for each.
  std::string flag = fmt::format("--{}", option);
  std::ranges::replace(flag, '_', '-');
  const char* const quote = value.find_first_of(" <>") == std::string_view::npos ? "" : "'";
  return value.empty() ? flag : fmt::format("{} {}{}{}", flag, quote, value, quote);
}

const std::vector<Job>& jobs() {
  static const std::vector<Job> table = [] {
    std::vector<Job> all;
    for (const auto jobs_of_file : job_files) std::ranges::move(jobs_of_file(), std::back_inserter(all));
    return all;
  }();
  return table;
}

const Job& job_named(std::string_view name) {
  const auto found = std::ranges::find(jobs(), name, &Job::name);
  if (found == jobs().end()) throw InputError(fmt::format("there is no job {}", printable(name)));
  return *found;
}

}  // namespace docalc
