#include <algorithm>

#include <docalc/numeric/estimate/rest.hpp>

#include "simulated.hpp"

namespace docalc {
namespace {

using namespace test;

const std::string confounded_graph = "dag { {Z V} -> {X Y} X -> Y } query ";
const std::string confounded_effect = confounded_graph + "ATE(X, Y)";
constexpr std::size_t many = 10'000;

Numbers confounded_row(Dice& d, double /*row*/) {
  const double z = d.normal();
  const double v = d.logit(0);
  const double x = d.logit(0.5 * z + v - 0.5);
  return {z, v, x, x * (1 + v) + z + d.normal()};
}

/// With one cell changed.
Data confounded_but(double odd_row, std::size_t column, double cell) {
  return simulated("ZVXY", many, [=](Dice& d, double row) {
    Numbers cells = confounded_row(d, row);
    if (row == odd_row) cells[column] = cell;
    return cells;
  });
}

Estimate streamed(const std::string& text, const Data& data, EstimateOptions options = {}) {
  options.hold = 8000;
  return report(text, data, options);
}

/// The two differ in their models alone, which moves an estimate far less than its standard error.
Estimate check_as_if_held(const std::string& text, const Data& data, const EstimateOptions& options = {}) {
  INFO(text);
  const Estimate held = report(text, data, options);
  Estimate found = streamed(text, data, options);
  CHECK_FALSE(held.held_rows);
  CHECK(found.held_rows.value_or(SIZE_MAX) < many / 2);
  CHECK(found.sources.front().rows.summary() == held.sources.front().rows.summary());
  CHECK(found.columns == held.columns);
  CHECK(found.findings.assumptions == held.findings.assumptions);
  REQUIRE(found.rows.size() == held.rows.size());
  for (std::size_t i = 0; i < held.rows.size(); ++i) {
    CHECK(std::abs(found.rows[i].estimate - held.rows[i].estimate) < 0.7 * held.rows[i].std_error);
    CHECK(found.rows[i].std_error / held.rows[i].std_error == doctest::Approx(1).epsilon(0.04));
    CHECK(found.rows[i].naive.value_or(0) == doctest::Approx(held.rows[i].naive.value_or(0)).epsilon(1e-6));
  }
  return found;
}

void check_same_numbers(const Estimate& a, const Estimate& b) {
  CHECK(a.rows.front().estimate == b.rows.front().estimate);
  CHECK(a.rows.front().std_error == b.rows.front().std_error);
  CHECK(a.rows.front().naive == b.rows.front().naive);
}

TEST_CASE("no digit of an estimate depends on the order of the rows") {
  constexpr std::size_t rows = 600;
  std::vector<Numbers> cells;
  const Data forwards = simulated("ZVXYG", rows, [&](Dice& d, double row) {
    const double z = d.normal();
    const double x = d.logit(z > 0.5 ? 1 : -1);
    const double y = d.logit(-2) == 1 ? NAN : x + (std::fmod(std::abs(z), 0.8) > 0.4 ? 3 : 0) + d.normal();
    return cells.emplace_back(Numbers{z, d.logit(0), x, y, std::floor(row / 10)});
  });
  const Data backwards = simulated(
      "ZVXYG", rows, [&](Dice&, double row) { return cells[rows - 1 - static_cast<std::size_t>(row)]; });
  for (const EstimateOptions& options : std::vector<EstimateOptions>{
           {}, {.method = "aipw"}, {.method = "plugin", .replicates = 20}, {.design = {.cluster = "G"}}})
    check_same_numbers(report(confounded_effect, forwards, options),
                       report(confounded_effect, backwards, options));
}

TEST_CASE("totals depend on neither the order nor the blocks of the rows") {
  Dice dice(1);
  Averaged all;
  for (int row = 0; row < 200; ++row) {
    all.weights.push_back(std::exp(dice.normal()));
    all.values.push_back(1e6 + std::exp(3 * dice.normal()));
  }
  const auto in_blocks = [&](const Rows& order, std::size_t size) {
    MeanTotals totals(Weights(2), {Averaged{{1, 1}, {1e6, 1e6 + 1}}});
    for (std::size_t first = 0; first < order.size(); first += size) {
      const std::span rows = std::span(order).subspan(first, size);
      totals.add(Weights(size), {Averaged{gathered(all.weights, rows), gathered(all.values, rows)}});
    }
    return totals.measured(totals.mean(0));
  };
  const Measured whole = in_blocks(first_rows(200), 200);
  const Measured shuffled = in_blocks(Draws(1, 0).permutation(200), 8);
  CHECK(whole.value == shuffled.value);
  CHECK(whole.std_error == shuffled.std_error);
  const Weights weights(all.weights);
  CHECK(std::abs(whole.value - (weights.sum(all.values) + 2e6 + 1) / (weights.total() + 2)) < 1e-5);
}

TEST_CASE("discrete data are counted, however many rows they have") {
  const Data data = simulated("ZVXY", many, [](Dice& d, double row) -> Numbers {
    const double z = d.logit(0);
    const double x = d.logit(z);
    return {z, d.logit(0), x, row < 30 ? NAN : d.logit(x + z - 1)};
  });
  const Estimate found = streamed(confounded_effect, data, {.complete_cases = true});
  CHECK_FALSE(found.held_rows);
  CHECK(found.sources.front().rows.summary() == "9970 rows used; 30 dropped for missing values (30 in Y)");
  CHECK(streamed(confounded_effect, data).sources.front().rows.incomplete == 30);
}

TEST_CASE("streamed rows count as held ones do") {
  const Data data = simulated("ZVXYW", many, [](Dice& d, double row) {
    Numbers cells = confounded_row(d, row);
    cells.push_back(row < 7 ? 0 : 50 * (1 + 2 * cells[1]));
    return cells;
  });
  const Estimate plain = check_as_if_held(confounded_effect, data, {.sensitivity = true});
  check_right(plain, 1.5, 0.025);
  CHECK(plain.sensitivity->reach ==
        doctest::Approx(report(confounded_effect, data, {.sensitivity = true}).sensitivity->reach)
            .epsilon(0.05));
  check_same_numbers(plain, streamed(confounded_effect, data, {.threads = 1}));
  check_right(check_as_if_held(confounded_effect, data, {.design = {.survey_weight = "W"}}), 1.75, 0.03);
  for (const char* const query : {"ATE(X, Y | V=1)", "E[Y[X=1] - Y[X=0] | X=1]",
                                  "P(Y > 1 | do(X=1), Z > -1) / P(Y > 1 | do(X=0), Z > -1)"})
    check_as_if_held(confounded_graph + query, data);
}

TEST_CASE("the front door and mediation are streamed") {
  const Data data = simulated("XMY", many, [](Dice& d, double) -> Numbers {
    const double hidden = d.normal();
    const double x = d.logit(hidden);
    const double m = 0.5 * x + d.normal();
    return {x, m, 2 * m + hidden + d.normal()};
  });
  check_right(check_as_if_held("dag { X -> M -> Y X <-> Y } query ATE(X, Y)", data), 1, 0.06);
  check_as_if_held("dag { X -> {M Y} M -> Y } query E[Y[X=1, M=M[X=0]]] - E[Y[X=0]]", data);
}

TEST_CASE("gaps and censoring are streamed") {
  const Data gappy = simulated("ZVXY", many, [](Dice& d, double row) {
    Numbers cells = confounded_row(d, row);
    if (d.logit(0.5 * (2 * cells[2] - 1) * cells[3] - 1.5) == 1) cells[0] = NAN;
    return cells;
  });
  check_right(check_as_if_held(confounded_effect, gappy), 1.5, 0.04);
  check_wrong(check_as_if_held(confounded_effect, gappy, {.complete_cases = true}), 1.5);
  const Data censored = simulated("ZXCY", many, [](Dice& d, double) -> Numbers {
    const double z = d.normal();
    const double x = d.logit(0.5 * z);
    const double c = d.logit(0.5 * z - 1);
    return {z, x, c, c == 1 ? NAN : x + z + d.normal()};
  });
  check_right(check_as_if_held("dag { Z -> {X C Y} {X C} -> Y } query E[Y | do(X=1, C=0)]", censored), 1,
              0.03);
}

TEST_CASE("the sample grows until it can teach the levels of many groups") {
  const Data data = simulated("ZXY", 32'000, [](Dice& d, double row) -> Numbers {
    const double group = std::fmod(row, 105);
    const double level = std::sin(group * group);
    const double x = d.logit(level);
    return {group, x, x + 3 * level + d.normal()};
  });
  const Estimate found = report("dag { Z -> {X Y} X -> Y } query ATE(X, Y)", data, {.hold = 30'000});
  CHECK(found.held_rows.value_or(0) > 10'000);
  check_right(found, 1, 0.0125);
}

TEST_CASE("what only one row has is understood or refused, whether the sample has that row or not") {
  for (const double row : {1, 2}) {
    CHECK(check_as_if_held(confounded_effect, confounded_but(row, 3, NAN)).sources.front().rows.incomplete ==
          1);
    const Estimate wild = check_as_if_held(confounded_effect, confounded_but(row, 0, 54321));
    CHECK(wild.findings.warnings.front().find("54321 is far from") != std::string::npos);
    const Estimate level = check_as_if_held(confounded_effect, confounded_but(row, 1, 2));
    CHECK(level.findings.warnings.front().starts_with("[In the sample] Poor overlap"));
    CHECK_THROWS_WITH(streamed(confounded_effect, confounded_but(row, 3, 54321)),
                      doctest::Contains("would rule the estimate"));
  }
  CHECK_THROWS_WITH(streamed(confounded_graph + "E[Y | do(X=2)]", confounded_but(-1, 0, 0)),
                    doctest::Contains("looks at every row"));
}

TEST_CASE("what a sample cannot teach is estimated from all rows") {
  const Data data = simulated("ZVXYRGN", many, [](Dice& d, double row) {
    Numbers cells = confounded_row(d, row);
    cells.push_back(d.logit(-6));
    cells.push_back(std::floor(row / 100));
    cells.push_back(row == 0 ? 2 : 1);
    return cells;
  });
  const auto check_held = [&](const std::string& text, const EstimateOptions& options = {}) {
    const Estimate found = streamed(text, data, options);
    CHECK_FALSE(found.held_rows);
    check_same_numbers(found, report(text, data, options));
  };
  check_held("dag { Z -> {X R} X -> R } query ATE(X, R)");
  check_held("dag { Z -> {R Y} R -> Y } query ATE(R, Y)");
  check_held("dag { V -> Y Z -> Y } query E[Y | do(Z=0.5)]");
  check_held(confounded_effect, {.weight = "N"});
  check_held(confounded_effect, {.design = {.cluster = "G"}});
}

}  // namespace
}  // namespace docalc
