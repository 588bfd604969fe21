#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <docalc/graph/builder.hpp>
#include <docalc/numeric/model/tabular.hpp>
#include <docalc/proofs/answer.hpp>
#include <docalc/render/jobs.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

/// nlohmann-json is slow to compile, so only the files that write JSON include this.
namespace docalc {

/// Keeps its keys in the order in which they were set.
using Json = nlohmann::ordered_json;

/// The value on one line, with its line break.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// ["A", "B"]
inline Json to_json(const Graph& graph, Edge edge) {
  return Json::array({graph.name(edge.from), graph.name(edge.to)});
}

/// In the order of `Link`.
inline constexpr std::array link_signs = {"->", "<->", "--"};
inline Json to_json(const Graph& graph, Edge edge, Link link) {
  return {{"from", graph.name(edge.from)},
          {"to", graph.name(edge.to)},
          {"link", link_signs.at(static_cast<std::size_t>(link))}};
}

/// {"line", "column", "end_line", "end_column"}
Json to_json(const Place& place);
/// {"separates": [a, b], "given", "edges_into_removed", "edges_out_of_removed", "text"}
Json to_json(const Graph& graph, const Separation& separation);
Json to_json(const Graph& graph, const Answer& answer);
/// [{"name", "latent", "values", "parents", "table"}], with a list of exact entries for each row.
Json to_json(const TabularModel& model);
/// {"X": "0", "X'": "1"}: the symbols' values, as the model spells them.
Json to_json(const TabularModel& model, const Graph& graph, const Assignment& at);

/// Writes an object on a line, with a list that as JSON values would take ten times the room of its text.
class JsonList {
 public:
  /// The list comes after the fields of `head`.
  JsonList(Json head, const char* key, const Sink& sink) : sink_(sink) {
    head[key] = Json::array();
    const std::string line = json_line(head);
    sink_(std::string_view(line).substr(0, line.rfind(']')));
  }

  void add(const Json& item) {
    const std::string line = std::exchange(comma_, ",") + json_line(item);
    sink_(std::string_view(line).substr(0, line.size() - 1));
  }

  /// Ends this list, and starts another.
  void start(std::string_view key) {
    sink_(fmt::format("],\"{}\":[", key));
    comma_ = "";
  }

  /// The fields of `tail` come last.
  void finish(const Json& tail) const { sink_(tail.empty() ? "]}\n" : "]," + json_line(tail).substr(1)); }

 private:
  const Sink& sink_;
  const char* comma_ = "";
};

}  // namespace docalc
