#include <boost/dynamic_bitset.hpp>
#include <docalc/base/error.hpp>
#include <docalc/base/interrupt.hpp>
#include <docalc/proofs/witness/parity.hpp>

namespace docalc {
namespace {

using Bits = boost::dynamic_bitset<>;

constexpr std::size_t most_biased = 16;

/// The xor of some coins, and of one more place that stands for the constant 1.
using Form = Bits;

/// Each bit as a form.
std::vector<Form> solve(const ParityModels& models, std::size_t model, const Graph& graph,
                        const BitValues& actions) {
  std::vector<Form> forms(models.bits.size(), Form(models.coins.size() + 1));
  for (const Node node : graph.order()) {
    const auto own = models.bits_of.find(node);
    if (own == models.bits_of.end()) continue;
    const auto action = actions.find(node);
    for (std::size_t digit = 0; digit < own->second.size(); ++digit) {
      Form& form = forms[own->second[digit]];
      if (action != actions.end()) {
        form[models.coins.size()] = ((action->second >> digit) & 1U) != 0;
        continue;
      }
      const ParityModels::Inputs inputs = models.inputs(own->second[digit], model);
      for (const std::size_t bit : inputs.bits) form ^= forms[bit];
      for (const std::size_t coin : inputs.coins) form.flip(coin);
    }
  }
  return forms;
}

/// The xor of some forms, and which they are.
struct Parity {
  Form form;
  Bits members;
};

/// A basis of the parities in which all of these coins cancel, by Gaussian elimination.
std::vector<Parity> free_of(const std::vector<Form>& forms, const Bits& coins) {
  std::map<std::size_t, Parity> pivots;
  std::vector<Parity> basis;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    checkpoint();
    Parity parity{forms[i], Bits(forms.size()).set(i)};
    std::size_t first = (parity.form & coins).find_first();
    for (; pivots.contains(first); first = (parity.form & coins).find_first()) {
      parity.form ^= pivots[first].form;
      parity.members ^= pivots[first].members;
    }
    (first == Bits::npos ? basis.emplace_back() : pivots[first]) = std::move(parity);
  }
  return basis;
}

template <class Test>
Bits coins_that(const ParityModels& models, Test test) {
  Bits chosen(models.coins.size() + 1);
  for (std::size_t i = 0; i < models.coins.size(); ++i) chosen[i] = test(models.coins[i].chance);
  return chosen;
}

Bits fair_coins(const ParityModels& models) {
  return coins_that(models, [](const Rational& chance) { return chance * 2 == 1; });
}

bool follow_the_graph(const ParityModels& models, const Graph& graph) {
  std::vector<int> readers(models.coins.size());
  for (std::size_t bit = 0; bit < models.bits.size(); ++bit) {
    const Node node = models.bits[bit].variable;
    const ParityModels::Inputs inputs = models.inputs(bit, 0);
    for (const std::size_t input : inputs.bits) {
      if (!std::ranges::binary_search(graph.parents(node), models.bits[input].variable)) return false;
    }
    for (const std::size_t coin : inputs.coins) {
      const auto& edge = models.coins[coin].shared;
      const bool may_read = edge ? (edge->from == node || edge->to == node) &&
                                       std::ranges::binary_search(graph.siblings(edge->from), edge->to)
                                 : readers[coin]++ == 0;
      if (!may_read) return false;
    }
  }
  return true;
}

}  // namespace

std::size_t ParityModels::add_coin(Rational chance, std::optional<Edge> shared) {
  coins.push_back({std::move(chance), shared});
  return coins.size() - 1;
}

std::size_t ParityModels::add_bit(Node variable) {
  bits.push_back({variable});
  return bits_of[variable].emplace_back(bits.size() - 1);
}

ParityModels::Inputs ParityModels::inputs(std::size_t bit, std::size_t model) const {
  Inputs all = bits[bit].common;
  if (model > 0) return all;
  std::ranges::copy(bits[bit].first_only.bits, std::back_inserter(all.bits));
  std::ranges::copy(bits[bit].first_only.coins, std::back_inserter(all.coins));
  return all;
}

/// A distribution of bits is fixed by the bias of each of their parities, and a parity that has a fair coin
/// in it has none. So the models agree if the same parities are free of fair coins, and are the same xor in
/// both.
bool agree_and_are_positive(const ParityModels& models, const Graph& graph) {
  if (!follow_the_graph(models, graph)) return false;
  const std::vector<Form> first = solve(models, 0, graph, {});
  const std::vector<Form> second = solve(models, 1, graph, {});
  const Bits uncertain = coins_that(models, [](const Rational& chance) { return chance > 0 && chance < 1; });
  if (!free_of(first, uncertain).empty()) return false;

  const std::vector<Parity> biased = free_of(first, fair_coins(models));
  return biased.size() == free_of(second, fair_coins(models)).size() &&
         std::ranges::all_of(biased, [&](const Parity& parity) {
           Form other(parity.form.size());
           for (auto bit = parity.members.find_first(); bit != Bits::npos;
                bit = parity.members.find_next(bit))
             other ^= second[bit];
           return other == parity.form;
         });
}

/// The mean, over all parities of the events' bits, of how far each is biased towards what the events make
/// it.
Rational chance_of(const ParityModels& models, std::size_t model, const Graph& graph, const BitValues& events,
                   const BitValues& actions) {
  const std::vector<Form> solved = solve(models, model, graph, actions);
  const std::size_t constant = models.coins.size();
  std::vector<Form> forms;
  for (const auto& [node, value] : events) {
    const std::vector<std::size_t>& own = models.bits_of.at(node);
    for (std::size_t digit = 0; digit < own.size(); ++digit) {
      forms.push_back(solved[own[digit]]);
      if (((value >> digit) & 1U) != 0) forms.back().flip(constant);
    }
  }
  const std::vector<Parity> basis = free_of(forms, fair_coins(models));
  if (basis.size() > most_biased)
    throw Undecided("the query's value in the two models takes too long to compute");

  Rational total = 1;
  Form form(constant + 1);
  for (std::size_t count = 1; count < (std::size_t{1} << basis.size()); ++count) {
    form ^= basis[static_cast<std::size_t>(std::countr_zero(count))].form;
    Rational bias = form[constant] ? -1 : 1;
    for (auto coin = form.find_first(); coin < constant; coin = form.find_next(coin))
      bias *= 1 - (2 * models.coins[coin].chance);
    total += bias;
  }
  return total / Rational(mpz_class(1) << forms.size(), 1);
}

}  // namespace docalc
