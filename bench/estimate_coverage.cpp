// Bias and coverage of each estimator in designs whose true effect is known.
// Usage: estimate_coverage_bench [SAMPLES] [WORD], for the designs whose names have the word.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include <docalc/api/estimate.hpp>
#include <docalc/base/parallel.hpp>
#include <docalc/numeric/regression/sample.hpp>
#include <docalc/numeric/resampling.hpp>
#include <fmt/format.h>

namespace {

using namespace docalc;

class Random {
 public:
  Random(std::uint64_t design, std::uint64_t sample) : draws_(design, sample) {}
  double uniform() { return draws_.uniform(); }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  double coin(double chance) { return uniform() < chance ? 1 : 0; }
  double logit(double log_odds) { return coin(1 / (1 + std::exp(-log_odds))); }
  /// The number of the next row's cluster, each of which has so many rows. A new one has new `shared`
  /// numbers.
  double cluster(std::size_t size) {
    if (rows_ % size == 0) shared = {normal(), normal()};
    const std::size_t number = rows_++ / size;
    return static_cast<double>(number);
  }

  std::array<double, 2> shared{};

 private:
  Draws draws_;
  std::size_t rows_ = 0;
};

struct Trial {
  std::string name;
  EstimateOptions options;
  bool holds = true;  ///< The method's assumptions do.
  std::string graph;  ///< In place of the design's.
};

struct Design {
  std::string name;
  std::string graph;
  std::string query;
  double truth;
  std::size_t rows;
  std::string columns;  ///< A letter each.
  std::function<Numbers(Random&)> row;
  std::vector<Trial> trials;
};

Trial method(const std::string& name, bool holds = true) {
  return {name, {.method = name, .replicates = 30}, holds};
}
Trial by_default() { return {"default", {.replicates = 30}}; }

std::vector<Design> adjustment_designs() {
  const std::string two = "{A B} -> {X Y} X -> Y";
  const std::string effect = "E[Y | do(X=1)] - E[Y | do(X=0)]";
  const auto linear = [](Random& r) -> Numbers {
    const double a = r.normal();
    const double b = r.coin(0.5);
    const double x = r.logit(0.6 * a + 0.5 * b - 0.3);
    return {a, b, x, x * (1 + b) + a + b + r.normal()};
  };
  const auto bent = [](double treatment_bend, double outcome_bend) {
    return [=](Random& r) -> Numbers {
      const double a = 4 * r.uniform() - 2;
      const double b = 4 * r.uniform() - 2;
      const double x = r.logit(0.3 * a + treatment_bend * (0.5 * a * a + 0.3 * a * b - 0.7));
      return {a, b, x, x + a + outcome_bend * (a * a + a * b) + r.normal()};
    };
  };
  const std::string right = "A + B + A^2 + A:B";
  return {{"linear",
           two,
           effect,
           1.5,
           500,
           "ABXY",
           linear,
           {method("regression"), method("ipw"), method("aipw"), by_default()}},
          {"on the treated",
           two,
           "E[Y[X=1] | X=1] - E[Y[X=0] | X=1]",
           1.55876,
           500,
           "ABXY",
           linear,
           {method("regression"), method("ipw"), method("aipw")}},
          {"subgroup",
           two,
           "E[Y | do(X=1), B=1] - E[Y | do(X=0), B=1]",
           2,
           800,
           "ABXY",
           linear,
           {method("aipw")}},
          {"bent confounding",
           two,
           effect,
           1,
           800,
           "ABXY",
           bent(1, 1),
           {by_default(),
            {"aipw, both models right", {.terms = right}},
            {"aipw, outcome model wrong", {.terms = right, .outcome_terms = "X + A + B"}},
            {"aipw, treatment model wrong", {.terms = "A + B", .outcome_terms = "X + " + right}},
            {"aipw, both wrong", {.method = "aipw"}, false},
            method("regression", false),
            method("ipw", false)}},
          {"risk ratio",
           "A -> {X Y} X -> Y",
           "P(Y=1 | do(X=1)) / P(Y=1 | do(X=0))",
           1.7661,
           800,
           "AXY",
           [](Random& r) -> Numbers {
             const double a = 2 * r.uniform() - 1;
             const double x = r.logit(a);
             return {a, x, r.logit(x + a - 1)};
           },
           {method("regression"), method("ipw"), method("aipw")}},
          {"three arms",
           "A -> {X Y} X -> Y",
           "E[Y | do(X=2)] - E[Y | do(X=0)]",
           4,
           600,
           "AXY",
           [](Random& r) -> Numbers {
             const double a = r.normal();
             const double pick = r.uniform() * (1 + std::exp(0.4 * a) + std::exp(-0.4 * a));
             const double x = pick < 1 ? 0 : pick < 1 + std::exp(0.4 * a) ? 1 : 2;
             return {a, x, x * x + a + r.normal()};
           },
           {method("ipw"), method("aipw")}},
          {"continuous dose",
           "A -> {X Y} X -> Y",
           "E[Y | do(X=1)] - E[Y | do(X=0)]",
           1.5,
           600,
           "AXY",
           [](Random& r) -> Numbers {
             const double a = r.normal();
             const double x = 0.4 * a + r.normal();
             return {a, x, x + 0.5 * x * x + a + r.normal()};
           },
           {method("regression"), method("ipw"), method("aipw"), by_default()}},
          {"collider",
           "X -> Y {X Y} -> C",
           effect,
           1,
           500,
           "CXY",
           [](Random& r) -> Numbers {
             const double x = r.coin(0.5);
             const double y = x + r.normal();
             return {0.5 * (x + y) + r.normal(), x, y};
           },
           {method("aipw"),
            {"aipw, adjusting for the collider", {.method = "aipw"}, false, "C -> {X Y} X -> Y"}}}};
}

std::vector<Design> other_designs() {
  const std::string effect = "E[Y | do(X=1)] - E[Y | do(X=0)]";
  const auto instrument = [](double strength) {
    return [=](Random& r) -> Numbers {
      const double u = r.normal();
      const double z = r.coin(0.5);
      const double x = strength * z + u + 0.5 * r.normal();
      return {z, x, x + 2 * u + r.normal()};
    };
  };
  return {{"strong instrument", "Z -> X -> Y X <-> Y", effect, 1, 500, "ZXY", instrument(1), {method("iv")}},
          {"weak instrument", "Z -> X -> Y X <-> Y", effect, 1, 500, "ZXY", instrument(0.1), {method("iv")}},
          {"front door",
           "X -> M -> Y X <-> Y",
           effect,
           1.5,
           500,
           "XMY",
           [](Random& r) -> Numbers {
             const double u = r.normal();
             const double x = r.logit(u);
             const double m = x + r.normal();
             return {x, m, m + 0.5 * m * m + u + r.normal()};
           },
           {by_default(), method("plugin")}},
          {"napkin",
           "W -> Z -> X -> Y W <-> X W <-> Y",
           effect,
           0.3,
           1500,
           "WZXY",
           [](Random& r) -> Numbers {
             const double u = r.coin(0.5);
             const double v = r.coin(0.5);
             const double w = r.coin(0.1 + 0.4 * u + 0.4 * v);
             const double z = r.coin(0.25 + 0.5 * w);
             const double x = r.coin(0.15 + 0.3 * z + 0.4 * u);
             return {w, z, x, r.coin(0.1 + 0.3 * x + 0.5 * v)};
           },
           {by_default(), method("plugin")}},
          {"two treatments in turn",
           "A -> L -> B -> Y A -> Y L -> Y L <-> Y",
           "E[Y | do(A=1, B=1)] - E[Y | do(A=0, B=0)]",
           3,
           800,
           "ALBY",
           [](Random& r) -> Numbers {
             const double u = r.normal();
             const double a = r.coin(0.5);
             const double l = a + 0.7 * u + 0.7 * r.normal();
             const double b = r.logit(0.6 * l - 0.3);
             return {a, l, b, a + b + l + u + r.normal()};
           },
           {by_default()}},
          {"natural direct effect",
           "C -> {X M Y} X -> M -> Y X -> Y",
           "E[Y[X=1, M=M[X=0]]] - E[Y[X=0]]",
           1.25,
           600,
           "CXMY",
           [](Random& r) -> Numbers {
             const double c = r.coin(0.5);
             const double x = r.coin(0.35 + 0.3 * c);
             const double m = 0.5 * x + c + r.normal();
             return {c, x, m, x + m + 0.5 * x * m + c + r.normal()};
           },
           {by_default()}}};
}

/// Data as studies produce them. NaN is a blank cell.
std::vector<Design> awkward_designs() {
  const std::string effect = "E[Y | do(X=1)] - E[Y | do(X=0)]";
  const std::string back_door = "Z -> {X Y} X -> Y";
  const Trial complete_cases{"complete cases", {.complete_cases = true}, false};
  return {{"blank after death",
           "A -> {D L B Y} D -> {L B Y} L -> {B Y} B -> Y",
           "E[Y | do(A=1, B=1)] - E[Y | do(A=0, B=0)]",
           (0.1 + 0.9 * 0.2) - (0.3 + 0.7 * 0.4),
           1000,
           "ADLBY",
           [](Random& r) -> Numbers {
             const double a = r.coin(0.5);
             if (r.coin(0.3 - 0.2 * a) == 1) return {a, 1, NAN, NAN, 1};
             const double l = 2 * r.uniform() - 1;
             const double b = r.logit(l + a - 0.5);
             return {a, 0, l, b, r.coin(0.4 - 0.2 * b + 0.2 * l)};
           },
           {by_default(), complete_cases}},
          {"dropout at two visits",
           "K -> {A C L Y} A -> {C L B} C -> {L B D Y} L -> {B D Y} B -> Y D -> Y",
           "E[Y | do(A=1, B=1, C=0, D=0)] - E[Y | do(A=0, B=0, C=0, D=0)]",
           1.5,
           2000,
           "KACLBDY",
           [](Random& r) -> Numbers {
             const double k = r.normal();
             const double a = r.logit(0.4 * k);
             if (r.logit(0.7 * k - 1.5) == 1) return {k, a, 1, NAN, NAN, NAN, NAN};
             const double l = 0.5 * (k + a) + r.normal();
             const double b = r.logit(0.3 * l + a - 0.5);
             if (r.logit(0.6 * l - 1.5) == 1) return {k, a, 0, l, b, 1, NAN};
             return {k, a, 0, l, b, 0, k + l + b * (0.5 + l) + r.normal()};
           },
           {by_default(), complete_cases}},
          {"gaps in a confounder",
           back_door,
           effect,
           1,
           1500,
           "ZXY",
           [](Random& r) -> Numbers {
             const double z = r.normal();
             const double x = r.logit(0.5 * z);
             const double y = x + z + r.normal();
             return {r.logit(0.4 * (2 * x - 1) * y - 1.2) == 1 ? NAN : z, x, y};
           },
           {by_default(), complete_cases}},
          {"effect by age",
           "{A Z} -> {X Y} X -> Y",
           "ATE(X, Y | A=60) - ATE(X, Y | A=30)",
           0.3,
           1200,
           "AZXY",
           [](Random& r) -> Numbers {
             const double age = 20 + 50 * r.uniform();
             const double z = r.normal();
             const double x = r.logit(0.5 * z + 0.02 * (age - 45));
             return {age, z, x, 0.01 * age * (x + 3) + z + r.normal()};
           },
           {by_default()}},
          {"200 sites as numbers",
           back_door,
           effect,
           1,
           1600,
           "ZXY",
           [](Random& r) -> Numbers {
             const double site = std::floor(200 * r.uniform());
             const double level = std::sin(site * site);
             const double x = r.logit(level);
             return {site, x, x + 2 * level + r.normal()};
           },
           {by_default()}},
          {"risk of 2% at a dose",
           back_door,
           "P(Y=1 | do(X=1))",
           0.02,
           2000,
           "ZXY",
           [](Random& r) -> Numbers {
             const double z = r.uniform();
             const double x = 5 * r.uniform() + 0.5 * z;
             return {z, x, r.coin((0.5 + z) * 0.5 / (1 + 24 * std::exp(1.5 * (1 - x))))};
           },
           {by_default()}},
          {"mediator with zeros",
           "X -> M -> Y X <-> Y",
           effect,
           1.8,
           1500,
           "XMY",
           [](Random& r) -> Numbers {
             const double u = r.normal();
             const double x = r.logit(u);
             const double present = r.coin(0.2 + 0.6 * x);
             return {x, -present * std::log(r.uniform()), 3 * present + u + r.normal()};
           },
           {by_default()}},
          {"instrument, bent covariate",
           "W -> {Z Y} Z -> X -> Y X <-> Y",
           effect,
           1,
           1500,
           "WZXY",
           [](Random& r) -> Numbers {
             const double w = 2 * r.uniform() - 1;
             const double u = r.normal();
             const double z = r.logit(2.5 * w * w - 1);
             const double x = 2 * z + u > 1 ? 1 : 0;
             return {w, z, x, x + 3 * w * w + u + r.normal()};
           },
           {method("iv"), {"iv, linear terms", {.method = "iv", .terms = "W"}, false}}}};
}

/// G is a row's cluster, S its stratum and W its weight.
std::vector<Design> sampled_designs() {
  const auto with = [](const DesignOptions& design, const std::string& name) {
    Trial trial = name == "default" ? by_default() : method(name);
    trial.options.design = design;
    return trial;
  };
  const DesignOptions clusters{.cluster = "G"};
  const DesignOptions survey{.cluster = "G", .strata = "S", .survey_weight = "W"};
  const Trial ignored{"design ignored", {}, false};
  const auto schools = [](double treated) {
    return [=](Random& r) -> Numbers {
      const double school = r.cluster(40);
      const double x = school < treated ? 1 : 0;
      return {school, r.shared[1], x, 0.3 * x + 0.4 * r.shared[0] + 0.3 * r.shared[1] + r.normal()};
    };
  };
  return {{"sampled: 10 of 20 schools",
           "X -> Y",
           "ATE(X, Y)",
           0.3,
           800,
           "GVXY",
           schools(10),
           {with(clusters, "default"), with(clusters, "plugin"), ignored}},
          {"sampled: 3 of 30 schools",
           "X -> Y",
           "ATE(X, Y)",
           0.3,
           1200,
           "GVXY",
           schools(3),
           {with(clusters, "default")}},
          {"sampled: schools with a covariate",
           "{V X} -> Y",
           "ATE(X, Y)",
           0.3,
           1200,
           "GVXY",
           schools(15),
           {with(clusters, "default"), with(clusters, "regression")}},
          {"sampled: a survey, aged 50 or more",
           "{A Z} -> {X Y} X -> Y",
           "ATE(X, Y | A >= 50)",
           1.2 + 0.4,
           2400,
           "SGWAZXY",
           [](Random& r) -> Numbers {
             const double cluster = r.cluster(40);
             const double stratum = std::floor(cluster / 3);
             const double rare = std::fmod(stratum, 2);
             const double age = 20 + 50 * r.uniform();
             const double z = r.normal();
             const double x = r.logit(0.5 * z + 0.02 * (age - 45));
             return {stratum,
                     cluster,
                     400 - 300 * rare,
                     age,
                     z,
                     x,
                     x * (age / 50 + 2 * rare + 0.5 * r.shared[0]) + z + r.normal()};
           },
           {with(survey, "default"), with(survey, "aipw"), ignored}},
          {"sampled: an instrument by village",
           "Z -> X -> Y X <-> Y",
           "ATE(X, Y)",
           1,
           1000,
           "GZXY",
           [](Random& r) -> Numbers {
             const double village = r.cluster(25);
             const double u = r.normal();
             const double x = 2 * std::fmod(village, 2) + u > 1 ? 1 : 0;
             return {village, std::fmod(village, 2), x, x + u + 0.7 * r.shared[0] + r.normal()};
           },
           {with(clusters, "iv")}}};
}

std::vector<Design> policy_designs() {
  const std::string back_door = "Z -> {X Y} X -> Y";
  // The mean of the positive part of a standard normal number, and of one more than such a number.
  const double positive = 1 / std::sqrt(2 * std::numbers::pi);
  const double shifted = positive * std::exp(-0.5) + std::erfc(-1 / std::numbers::sqrt2) / 2;
  return {{"policy: a rule at two visits, with dropout",
           "K -> {A C L Y} A -> {C L B Y} C -> {L B Y} L -> {B Y} B -> Y",
           "E[Y | do(A := K > 0, B := L > 0, C=0)]",
           positive + (positive + shifted) / 2,
           2000,
           "KACLBY",
           [](Random& r) -> Numbers {
             const double k = r.normal();
             const double a = r.logit(0.4 * k);
             if (r.logit(0.7 * k - 1.5) == 1) return {k, a, 1, NAN, NAN, NAN};
             const double l = a + r.normal();
             const double b = r.logit(0.3 * l + a - 0.5);
             return {k, a, 0, l, b, a * k + b * l + r.normal()};
           },
           {by_default()}},
          {"policy: 30% at random",
           back_door,
           "E[Y | do(X ~ bernoulli(0.3))]",
           0.3,
           1000,
           "ZXY",
           [](Random& r) -> Numbers {
             const double z = r.normal();
             const double x = r.logit(0.8 * z);
             return {z, x, x * (1 + z) + std::sin(2 * z) + r.normal()};
           },
           {by_default()}},
          {"policy: one unit more",
           back_door,
           "E[Y | do(X := X + 1)] - E[Y]",
           0.25,
           1500,
           "ZXY",
           [](Random& r) -> Numbers {
             const double z = r.normal();
             const double x = z + 2 * r.normal();
             return {z, x, x * x / 4 + z + r.normal()};
           },
           {by_default()}},
          {"policy: shifts at two visits",
           "K -> {A Y} A -> {L Y} L -> {B Y} B -> Y",
           "E[Y | do(A := A + 0.5, B := B + 0.5)] - E[Y]",
           1.375,
           1500,
           "KALBY",
           [](Random& r) -> Numbers {
             const double k = r.normal();
             const double a = 0.5 * k + r.normal();
             const double l = 0.5 * a + r.normal();
             const double b = 0.5 * l + r.normal();
             return {k, a, l, b, k + a + l + b + r.normal()};
           },
           {by_default()}}};
}

/// Some of the others, with samples that are near the least that docalc accepts.
std::vector<Design> streamed_designs() {
  const std::set<std::string> chosen{"linear",
                                     "bent confounding",
                                     "risk ratio",
                                     "front door",
                                     "two treatments in turn",
                                     "natural direct effect",
                                     "dropout at two visits",
                                     "gaps in a confounder"};
  std::vector<Design> found;
  for (const auto& designs : {adjustment_designs(), other_designs(), awkward_designs()}) {
    for (Design design : designs) {
      if (!chosen.contains(design.name)) continue;
      design.name.insert(0, "streamed: ");
      design.rows = 30'000;
      design.trials = {Trial{"default, with `--hold 12000`", EstimateOptions{.hold = 12'000}}};
      found.push_back(std::move(design));
    }
  }
  for (Design design : {found[0], found[1]}) {
    design.name += ", 1 row in 50";
    design.rows = 500'000;
    design.trials = {Trial{"default, with `--hold 40000`", EstimateOptions{.hold = 40'000}}};
    found.push_back(std::move(design));
  }
  for (Design& design : found) {
    if (design.name.starts_with("streamed: linear")) design.trials.push_back({"default, holding all rows"});
  }
  return found;
}

Data sample_of(const Design& design, Random random) {
  const auto columns = std::make_shared<std::vector<Numbers>>(design.columns.size());
  for (std::size_t row = 0; row < design.rows; ++row) {
    const Numbers values = design.row(random);
    for (std::size_t column = 0; column < values.size(); ++column)
      (*columns)[column].push_back(values[column]);
  }
  Frame frame{.owner = columns};
  for (std::size_t column = 0; column < columns->size(); ++column)
    frame.columns.push_back({design.columns.substr(column, 1), std::span<const double>((*columns)[column])});
  return Data(std::move(frame));
}

void run(const Design& design, std::size_t number, const Trial& trial, std::size_t samples) {
  const Problem problem =
      load_problem({"design", fmt::format("dag {{ {} }} query {}",
                                          trial.graph.empty() ? design.graph : trial.graph, design.query)});
  std::vector<std::optional<EstimateRow>> results(samples);
  parallel_for(samples, 0, [&](std::size_t sample) {
    EstimateOptions options = trial.options;
    options.seed = sample + 1;  // Sorted rows would otherwise get much the same resamples every time.
    try {
      results[sample] =
          estimate(problem, sample_of(design, {number, sample}), options).estimates.front().rows.front();
    } catch (const Undecided& why) {
      fmt::print(stderr, "Refused: {}\n", why.cause());
      results[sample].reset();  // A refusal counts as a miss.
    }
  });
  Numbers errors;
  Numbers std_errors;
  std::size_t covered = 0;
  for (const auto& row : results) {
    if (!row) continue;
    errors.push_back(row->estimate - design.truth);
    std_errors.push_back(row->std_error);
    covered += row->interval.lower <= design.truth && design.truth <= row->interval.upper ? 1 : 0;
  }
  const Weights even(errors.size());
  const Numbers quartiles = even.quantiles(errors, {0.25, 0.5, 0.75});
  constexpr double quartiles_of_normal = 1.349;
  fmt::print("| {} | {} | {} | {} | {:+.3f} | {:.3f} | {:.3f} | {:.1f}% | {} |\n", design.name, design.rows,
             trial.name, trial.holds ? "yes" : "no", quartiles[1],
             (quartiles[2] - quartiles[0]) / quartiles_of_normal, even.quantiles(std_errors, {0.5}).front(),
             100.0 * static_cast<double>(covered) / static_cast<double>(samples), samples - errors.size());
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::size_t samples = argc > 1 ? std::stoul(argv[1]) : 200;
  const std::string word = argc > 2 ? argv[2] : "";
  fmt::print(
      "| Design | Rows | Method | Assumptions hold | Median bias | Spread | Median std. error | Coverage | "
      "Refused |\n"
      "| --- | --- | --- | --- | --- | --- | --- | --- | --- |\n");
  std::size_t number = 0;
  for (const auto& designs : {adjustment_designs(), other_designs(), awkward_designs(), sampled_designs(),
                              policy_designs(), streamed_designs()}) {
    for (const Design& design : designs) {
      ++number;
      if (design.name.find(word) == std::string::npos) continue;
      for (const Trial& trial : design.trials) run(design, number, trial, samples);
    }
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
