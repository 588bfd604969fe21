#pragma once

#include <array>

#include <docalc/numeric/model/tabular.hpp>
#include <docalc/proofs/hedge.hpp>
#include <docalc/proofs/witness/parity.hpp>

namespace docalc {

/// Two positive models that agree on the joint of the observed variables and differ on a query.
struct Witness {
  /// The latent projection, with the nodes of the whole graph: its latent ones have no edges.
  Graph graph;
  ParityModels models;
  std::map<Node, std::vector<std::string>> values;  ///< Of each variable that has bits, by their number.
  Assignment at;
  std::array<Rational, 2> results;  ///< The query's value there, in each model.
};

/// Builds the models from the hedge that blocks one of the query's terms, and checks all that a witness
/// claims. Nothing if the query combines its terms so that their differences cancel in the models tried.
std::optional<Witness> find_witness(const Graph& graph, const Expression& query, const Hedge& hedge);

/// The tables of one model may hold this many entries. A node with many inputs has a short equation but a
/// long table.
inline constexpr std::size_t most_witness_entries = 1'000'000;

/// Model 0 or 1 as tables, for all observed variables. Nothing if they would be too large.
std::optional<TabularModel> tables_of(const Witness& witness, std::size_t model);

/// U1, U2, ... for shared coins and N1, N2, ... for the others, kept apart from the graph's names.
std::vector<std::string> coin_names(const Witness& witness);

}  // namespace docalc
