#include <docalc/render/json.hpp>
#include <docalc/render/phrase.hpp>
#include <docalc/symbolic/print.hpp>

namespace docalc {
namespace {

/// An object copies all its values whenever it grows.
Json object_with_room(std::size_t fields) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(fields);
  return json;
}

Json spare_json(const Graph& graph, const Chain& chain) {
  Json json = Json::array();
  for (const Symbol symbol : spare_symbols(chain))
    json.push_back(graph.name(symbol.variable) + std::string(symbol.primes, '\''));
  return json;
}

Json chain_json(const Graph& graph, const Chain& chain) {
  Json json = object_with_room(2);
  json["start"] = to_text(graph, chain.start());
  Json& steps = json["steps"] = Json::array();
  for (const Step& step : chain.steps()) {
    Json& entry = steps.emplace_back(object_with_room(4));
    entry["by"] = name_of(step.by);
    entry["gives"] = to_text(graph, step.gives());
    if (step.separation) entry["separation"] = to_json(graph, *step.separation);
    if (const auto independence = independence_of(step))
      entry["independence"] = {{"text", to_text(graph, *independence)},
                               {"cross_world", is_cross_world(graph, *independence)}};
    if (const auto& [premises, assumed] = step.theorem.hypotheses(); assumed.any())
      entry["assumes"] = statements_of(graph, *premises, assumed);
    if (!step.lemmas.empty()) entry["lemmas"] = step.lemmas;
  }
  return json;
}

void add_fields(Json& json, const Graph& graph, const Identification& identification) {
  json["formula"] = to_text(graph, identification.formula());
  if (!identification.name.empty()) json["name"] = identification.name;
  json["where"] = Json::array();
  for (const std::size_t index : identification.where) {
    const Chain& lemma = identification.derivation[index];
    json["where"].push_back({{"term", to_text(graph, lemma.start())},
                             {"formula", to_text(graph, lemma.last())},
                             {"any_value", spare_json(graph, lemma)}});
  }
  json["any_value"] = spare_json(graph, identification.derivation.back());
  for (const Chain& chain : identification.derivation) json["derivation"].push_back(chain_json(graph, chain));
}

}  // namespace

Json to_json(const Place& place) {
  const Position begin = place.source.position(place.span.begin);
  const Position end = place.source.position(std::max(place.span.begin, place.span.end));
  return {{"line", begin.line}, {"column", begin.column}, {"end_line", end.line}, {"end_column", end.column}};
}

Json to_json(const Graph& graph, const Separation& separation) {
  Json json = object_with_room(5);
  json["text"] = to_text(graph, separation);
  json["separates"] = Json::array({graph.names(separation.a), graph.names(separation.b)});
  json["given"] = graph.names(separation.given);
  json["edges_into_removed"] = graph.names(separation.cut.into);
  json["edges_out_of_removed"] = graph.names(separation.cut.out_of);
  return json;
}

Json to_json(const Graph& graph, const Answer& answer) {
  Json json = object_with_room(10);
  json["query"] = to_text(graph, answer.query);
  if (answer.asked) json["asked"] = to_text(graph, *answer.asked);
  json["status"] = name_of(answer.status);
  if (!answer.reading.empty()) json["reading"] = answer.reading;
  if (!answer.faults.empty()) json["faults"] = answer.faults;
  if (answer.identification) add_fields(json, graph, *answer.identification);
  if (answer.missingness) {
    json["missingness"] = std::array{"MCAR", "MAR", "MNAR"}.at(static_cast<std::size_t>(*answer.missingness));
    json["complete_cases"] = answer.complete_cases_do;
  }
  if (!answer.assumes.empty()) json["assumes"] = answer.assumes;
  for (const Identification& other : answer.alternatives)
    add_fields(json["alternatives"].emplace_back(), graph, other);
  if (answer.hedge) {
    json["hedge"]["inner"] = graph.names(answer.hedge->inner);
    json["hedge"]["outer"] = graph.names(answer.hedge->outer);
  }
  if (!answer.reason.empty()) json["reason"] = answer.reason;
  for (const Remedy& remedy : answer.remedies)
    json["remedies"].push_back({{"kind", name_of(remedy.kind)}, {"text", remedy.text}});
  return json;
}

Json to_json(const TabularModel& model) {
  Json variables = Json::array();
  for (const TabularVariable& variable : model.variables) {
    Json parents = Json::array();
    for (const std::size_t parent : variable.parents) parents.push_back(model.variables[parent].name);
    Json table = Json::array();
    for (std::size_t i = 0; i < variable.table.size(); ++i) {
      if (i % variable.values.size() == 0) table.push_back(Json::array());
      table.back().push_back(variable.table[i].to_string());
    }
    Json& entry = variables.emplace_back();
    entry["name"] = variable.name;
    if (variable.latent) entry["latent"] = true;
    entry["values"] = variable.values;
    entry["parents"] = std::move(parents);
    entry["table"] = std::move(table);
  }
  return variables;
}

Json to_json(const TabularModel& model, const Graph& graph, const Assignment& at) {
  const ModelTerms terms(model, graph);
  Json values = Json::object();
  for (const auto& [symbol, code] : at)
    values[graph.name(symbol.variable) + std::string(symbol.primes, '\'')] =
        terms.values(symbol.variable)[code];
  return values;
}

}  // namespace docalc
