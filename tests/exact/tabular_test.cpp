#include <docalc/numeric/model/tabular.hpp>
#include <doctest/doctest.h>

#include "support/problems.hpp"

using namespace docalc;
using namespace docalc::test;

namespace {

std::vector<Rational> coin_rows(const std::vector<int>& tenths) {
  std::vector<Rational> table;
  for (const int tenth : tenths) table.insert(table.end(), {Rational(10 - tenth, 10), Rational(tenth, 10)});
  return table;
}

TabularModel severity(const std::vector<int>& treated) {
  TabularModel model;
  const std::size_t z = model.add({.name = "Z", .table = coin_rows({5})});
  const std::size_t x = model.add({.name = "X", .parents = {z}, .table = coin_rows(treated)});
  model.add({.name = "Y", .parents = {z, x}, .table = coin_rows({7, 8, 3, 4})});
  return model;
}

std::string value_of(const TabularModel& model, const std::string& text, const Assignment& at = {}) {
  const Graph graph = graph_of("dag { Z -> X -> Y  Z -> Y }");
  const auto value = value_in(model, graph, expression_of(graph, text), at);
  return value ? value->to_string() : "undefined";
}

}  // namespace

TEST_CASE("a model gives terms, sums and ratios their exact values") {
  const TabularModel model = severity({2, 8});
  CHECK(value_of(model, "E[Y | do(X=1)] - E[Y | do(X=0)]") == "1/10");
  CHECK(value_of(model, "E[Y | X=1] - E[Y | X=0]") == "-7/50");
  CHECK(value_of(model, "sum_{Z} P(Y=1 | X, Z) P(Z)", {{{0, 0}, 1}}) == "3/5");
  CHECK(value_of(model, "P(Y=1, X=1) / P(X=1)") == "12/25");
  CHECK(value_of(model, "sum_{X, Z} P(X)") == "2");
}

TEST_CASE("zero times an undefined conditional is zero, and any other use of one is undefined") {
  const TabularModel model = severity({0, 8});
  CHECK(value_of(model, "P(Y=1 | X=1, Z=0)") == "undefined");
  CHECK(value_of(model, "sum_{Z} P(Y=1 | X=1, Z) P(Z)") == "undefined");
  CHECK(value_of(model, "sum_{Z} P(Y=1 | X=1, Z) P(Z | X=1)") == "2/5");
}

TEST_CASE("tables fix a counterfactual only if it needs one row of each") {
  const TabularModel model = severity({2, 8});
  CHECK(value_of(model, "P(Y[X=0]=1 | X=1)") == "19/50");
  CHECK(value_of(model, "P(Y[X=1]=1 | X=1, Y=1)") == "1");
  CHECK(value_of(model, "P(Y[X=0]=1 | X=1, Y=1)") == "undefined");
}
