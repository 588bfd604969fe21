#include <docalc/render/model_json.hpp>

namespace docalc {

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
