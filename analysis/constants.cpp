#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include <docalc/analysis/constants.hpp>
#include <docalc/base/error.hpp>
#include <docalc/base/spelling.hpp>
#include <docalc/base/text.hpp>
#include <docalc/data/cell.hpp>
#include <docalc/numeric/model/model.hpp>
#include <docalc/symbolic/constants.hpp>
#include <docalc/symbolic/traversal.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

/// For a variable and a constant, the spelling that takes its place.
using Respelling = std::map<std::pair<Node, std::string>, std::string>;

Events respelt(const Events& events, const Respelling& respelling) {
  Events result;
  for (Event event : events) {
    const auto found = respelling.find({event.variable, event.value.constant});
    if (found != respelling.end() && event.value.kind == Value::Kind::constant)
      event.value = Value::of(found->second);
    event.world = respelt(event.world, respelling);
    if (std::ranges::count(result, event) == 0) result.push_back(std::move(event));
  }
  return result;
}

/// The one number that has this label. A text that is itself a number is never taken for a label.
std::optional<double> labelled_number(const ValueLabels& labels, std::string_view text) {
  if (labels.empty() || plain_number(text)) return std::nullopt;
  std::vector<std::string> texts;
  std::ranges::copy(std::views::values(labels), std::back_inserter(texts));
  const std::optional<std::size_t> found = find_level(texts, text);
  if (!found || std::ranges::count(texts, texts[*found]) > 1) return std::nullopt;
  return std::next(labels.begin(), static_cast<std::ptrdiff_t>(*found))->first;
}

/// The code that the constant is the label of, if it is one. Throws InputError if it may mean two.
std::optional<double> code_meant(const std::string& variable, const std::string& constant,
                                 const std::vector<ValueLabels>& files) {
  std::set<double> codes;
  const std::optional<double> number = plain_number(constant);
  for (const ValueLabels& labels : files) {
    if (const auto code = labelled_number(labels, constant)) codes.insert(*code);
    for (const auto& [code, label] : labels) {
      if (label == constant || (number && number == plain_number(label))) codes.insert(code);
      if (number == code) codes.insert(code);
    }
  }
  if (codes.size() > 1) {
    throw InputError(fmt::format("{}={} may mean the code {} or the code {}, by the labels in the data",
                                 variable, value_text(constant), *codes.begin(), *codes.rbegin()),
                     "Give each code a label of its own, which is not another code, or drop the labels.");
  }
  return codes.empty() || number ? std::nullopt : std::optional(*codes.begin());
}

/// Whether they name one value in some model or data.
bool may_agree(const std::string& a, const std::string& b) {
  return case_folded(tidied(a)) == case_folded(tidied(b)) || (number_in(a) && number_in(a) == number_in(b));
}

bool agree(const std::string& a, const std::string& b, const Column& column) {
  // Any number is a value of a numeric column, even one that is written as a fraction.
  if (!column.is_categorical() && Rational::parse(a) && Rational::parse(b)) return true;
  const auto value = [&](const std::string& typed) {
    return column.is_categorical() ? std::optional<double>(find_code(column.levels, typed))
                                   : column.find(typed);
  };
  return value(a) && value(a) == value(b);
}

}  // namespace

ColumnsOf columns_in_model(const Problem& problem) {
  return [&problem](Node node) {
    std::vector<Column> columns;
    for (const TabularVariable& variable : problem.model->network.variables) {
      if (variable.name == problem.graph().name(node)) columns.push_back({variable.name, variable.values});
    }
    return columns;
  };
}

void refuse_namesake(const Graph& graph, Node variable, const std::string& constant,
                     const ColumnsOf& columns_of) {
  if (Rational::parse(constant)) return;
  const std::string folded = case_folded(tidied(constant));
  const auto is_spelt_so = [&](const std::string& text) { return case_folded(text) == folded; };
  const std::vector<std::string> others = graph.names(graph.nodes() - NodeSet{variable});
  const auto namesake = std::ranges::find_if(others, is_spelt_so);
  if (namesake == others.end()) return;
  const std::vector<Column> columns = columns_of(variable);
  std::set<std::string> values;
  for (const Column& column : columns) {
    const std::vector<std::string>& texts = column.is_categorical() ? column.levels : column.truth_words;
    if (std::ranges::any_of(texts, is_spelt_so)) return;
    for (const std::string& text : texts) values.insert(value_text(text));
  }
  if (columns.empty()) return;
  throw InputError(
      fmt::format("{} has no value {}", graph.name(variable), value_text(constant)),
      fmt::format("After =, {} is read as a constant, and not as the variable {}. The values of {} are {}.",
                  value_text(constant), *namesake, graph.name(variable),
                  values.empty() ? "numbers" : listed({values.begin(), values.end()})));
}

Query with_codes_for_labels(Query query, const Graph& graph, const LabelsOf& labels_of) {
  Respelling codes;
  for (const auto& [variable, constants] : constants_in(query.expression)) {
    const std::vector<ValueLabels> files = labels_of(variable);
    for (const std::string& constant : constants) {
      const auto code =
          at_place(query.place, [&] { return code_meant(graph.name(variable), constant, files); });
      if (code) codes[{variable, constant}] = number_text(*code);
    }
  }
  if (codes.empty()) return query;
  const auto coded = [&](const Event& event) { return respelt({event}, codes).front(); };
  query.expression = with_events(query.expression, coded);
  if (query.asked) query.asked = with_events(*query.asked, coded);
  return query;
}

void refuse_labels_in_premises(const Problem& problem, const LabelsOf& labels_of) {
  std::vector<Constants> lists(1);
  for (const auto& [variable, values] : problem.domains().lists)
    lists[0][variable] = {values.begin(), values.end()};
  for (const Assumption& assumption : problem.premises->assumptions) {
    if (const auto* const claim = std::get_if<Independence>(&assumption.claim)) {
      for (const Events& events : {claim->a, claim->b, claim->given})
        lists.push_back(constants_in(Expression::term({events})));
    }
    if (const auto* const claim = std::get_if<StatedEquation>(&assumption.claim))
      lists.push_back(constants_in(claim->left - claim->right));
    if (const auto* const claim = std::get_if<UnitRelation>(&assumption.claim))
      lists.push_back(constants_in(claim->comparison));
  }
  for (const auto& [variable, constants] : std::views::join(lists)) {
    const std::string& name = problem.graph().name(variable);
    for (const std::string& constant : constants) {
      const std::optional<double> code = code_meant(name, constant, labels_of(variable));
      if (!code) continue;
      throw InputError(fmt::format("{} gives {} the value {}, which is a label in the data",
                                   problem.source.name(), name, value_text(constant)),
                       fmt::format("Outside a query, write its code: {}.", number_text(*code)));
    }
  }
}

Query with_constants_settled(Query query, const Graph& graph, const ColumnsOf& columns_of) {
  std::map<Node, std::vector<Column>> read;
  const ColumnsOf columns = [&](Node node) {
    if (!read.contains(node)) read.emplace(node, columns_of(node));
    return read.at(node);
  };
  Respelling respelling;
  for (const auto& [variable, constants] : constants_in(query.expression)) {
    for (const std::string& constant : constants) {
      at_place(query.place, [&] { refuse_namesake(graph, variable, constant, columns); });
      const auto is_same = [&](const std::string& other) {
        const auto in = [&](const Column& column) { return agree(constant, other, column); };
        return other == constant ||
               (may_agree(constant, other) && std::ranges::any_of(columns(variable), in));
      };
      if (const std::string& first = *std::ranges::find_if(constants, is_same); first != constant)
        respelling[{variable, constant}] = first;
    }
  }
  if (respelling.empty()) return query;
  query.expression = with_terms(query.expression, [&](const Term& term) {
    return Expression::term({respelt(term.outcomes, respelling), respelt(term.actions, respelling),
                             respelt(term.observations, respelling)});
  });
  return query;
}

void check_constants(const Query& query, const Graph& graph, const TermSource& source) {
  at_place(query.place, [&] {
    for (const auto& [variable, constants] : constants_in(query.expression)) {
      if (!source.has(variable) || source.values(variable).empty()) continue;
      for (const std::string& constant : constants)
        require_value(graph.name(variable), source.values(variable), constant);
    }
    for (const Expression& term : terms_of(query.expression)) {
      const Node outcome = term.term().outcomes.front().variable;
      if (term.term().is_expectation() && source.has(outcome))
        require_numbers(graph.name(outcome), source.values(outcome));
    }
  });
}

}  // namespace docalc
