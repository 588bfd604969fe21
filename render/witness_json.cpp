#include <docalc/render/model_json.hpp>
#include <docalc/render/witness_json.hpp>
#include <docalc/render/witness_text.hpp>
#include <fmt/core.h>

namespace docalc {

Json to_json(const Witness& witness) {
  Json json;
  if (const auto first = tables_of(witness, 0)) {
    json["models"] = Json::array({to_json(*first), to_json(tables_of(witness, 1).value())});
  } else {
    json["note"] = fmt::format("The tables would have more than {} entries, so only the equations are given.",
                               most_witness_entries);
  }
  json["at"] = Json::object();
  for (const auto& [symbol, code] : witness.at)
    json["at"][witness.graph.name(symbol.variable) + std::string(symbol.primes, '\'')] =
        witness.values.at(symbol.variable)[code];
  json["values"] = Json::array({witness.results[0].to_string(), witness.results[1].to_string()});
  json["equations"] = Json::array({equations_of(witness, 0), equations_of(witness, 1)});
  const std::vector<std::string> names = coin_names(witness);
  for (std::size_t i = 0; i < names.size(); ++i)
    json["coins"].push_back({{"name", names[i]}, {"chance", witness.models.coins[i].chance.to_string()}});
  return json;
}

}  // namespace docalc
