#include <docalc/proofs/check/sketch.hpp>
#include <docalc/proofs/witness/witness.hpp>

namespace docalc {
namespace {

/// One binary digit of one of a variable's parents.
struct Digit {
  std::size_t parent;
  std::size_t position;
};

/// A bit: the xor of some digits, turned over with some chance.
struct Equation {
  std::vector<Digit> digits;
  Rational flip = 0;
};

void fill_table(TabularVariable& variable, const TabularModel& model,
                const std::vector<Equation>& equations) {
  for (std::size_t row = 0; row < model.row_count(variable.parents); ++row) {
    const std::vector<Code> codes = model.parent_values(variable.parents, row);
    for (std::size_t value = 0; value < variable.values.size(); ++value) {
      Rational chance = 1;
      for (std::size_t i = 0; i < equations.size(); ++i) {
        std::size_t parity = value >> i;
        for (const auto [parent, position] : equations[i].digits) parity ^= codes[parent] >> position;
        chance *= (parity & 1U) != 0 ? equations[i].flip : 1 - equations[i].flip;
      }
      variable.table.push_back(std::move(chance));
    }
  }
}

}  // namespace

std::vector<std::string> coin_names(const Witness& witness) {
  const auto& coins = witness.models.coins;
  std::array<std::size_t, 2> totals{};
  for (const auto& coin : coins) ++totals.at(coin.shared ? 1 : 0);
  std::array<std::size_t, 2> counts{};
  std::vector<std::string> names;
  for (const auto& coin : coins) {
    const std::size_t kind = coin.shared ? 1 : 0;
    const std::string number = totals.at(kind) == 1 ? "" : std::to_string(++counts.at(kind));
    names.push_back(unused_name(witness.graph, (coin.shared ? "U" : "N") + number));
  }
  return names;
}

std::optional<TabularModel> tables_of(const Witness& witness, std::size_t model) {
  const ParityModels& models = witness.models;
  const std::vector<std::string> names = coin_names(witness);
  TabularModel tables;
  std::map<std::size_t, std::size_t> coin_indices;
  for (std::size_t i = 0; i < models.coins.size(); ++i) {
    const auto& [chance, shared] = models.coins[i];
    if (shared)
      coin_indices[i] = tables.add({.name = names[i], .latent = true, .table = {1 - chance, chance}});
  }

  std::map<Node, std::size_t> indices;
  double entries = 0;
  for (const Node node : witness.graph.order()) {
    if (!models.bits_of.contains(node)) continue;
    TabularVariable variable{witness.graph.name(node), false, witness.values.at(node)};
    const auto parent = [&](std::size_t index) {
      if (std::ranges::count(variable.parents, index) == 0) variable.parents.push_back(index);
      return static_cast<std::size_t>(std::ranges::find(variable.parents, index) - variable.parents.begin());
    };
    std::vector<Equation> equations;
    for (const std::size_t bit : models.bits_of.at(node)) {
      Equation& equation = equations.emplace_back();
      const ParityModels::Inputs inputs = models.inputs(bit, model);
      for (const std::size_t input : inputs.bits) {
        const std::vector<std::size_t>& own = models.bits_of.at(models.bits[input].variable);
        equation.digits.push_back({parent(indices.at(models.bits[input].variable)),
                                   static_cast<std::size_t>(std::ranges::find(own, input) - own.begin())});
      }
      for (const std::size_t coin : inputs.coins) {
        const auto& [chance, shared] = models.coins[coin];
        if (shared) equation.digits.push_back({parent(coin_indices.at(coin)), 0});
        if (!shared) equation.flip += chance * (1 - (2 * equation.flip));
      }
    }
    auto size = static_cast<double>(variable.values.size());
    for (const std::size_t index : variable.parents)
      size *= static_cast<double>(tables.variables[index].values.size());
    entries += size;
    if (entries > most_witness_entries) return std::nullopt;
    fill_table(variable, tables, equations);
    indices[node] = tables.add(std::move(variable));
  }
  return completed(std::move(tables), witness.graph);
}

}  // namespace docalc
