#include <docalc/symbolic/print.hpp>
#include <doctest/doctest.h>

#include "checking.hpp"

using namespace docalc;
using namespace docalc::test;

namespace {

/// The steps in canonical syntax, a line each, with the rules that they cite.
std::string reading(const std::string& file, const std::string& document,
                    const std::string& name = "proof.txt") {
  const Graph graph = graph_of(file);
  const Source source(name, document);
  const WrittenProof proof = read_proof({source, source.all()}, 1, graph);
  std::string text;
  for (const WrittenStep& step : proof.steps) {
    if (!text.empty()) text += '\n';
    text += to_text(graph, proof.formulas[step.left].resolved.expression) + " = " +
            to_text(graph, proof.formulas[step.right].resolved.expression);
    for (std::size_t rule = 1; rule <= 3; ++rule)
      text += step.citation.rules[rule] ? " R" + std::to_string(rule) : "";
  }
  return text;
}

std::string refusal(const std::string& document, const std::string& name = "proof.txt") {
  try {
    return "read as " + reading(back_door, document, name);
  } catch (const InputError& error) {
    return location(*error.place()) + ": " + error.cause();
  }
}

}  // namespace

TEST_CASE("every notation gives the same adjustment formula") {
  const std::pair<const char*, const char*> documents[] = {
      {"a.txt", "p(y|do(x)) = SUM_Z(p(y|x,z) * p(z))"},
      {"a.txt", "P(Y=y ∣ do(X=x)) = ∑₍z₎ P(Y=y ∣ X=x, Z=z)·P(Z=z)"},
      {"a.txt", "P(y|x̂) = Σz P(y|x,z).P(z)   (3.19)"},
      {"a.txt", "𝑃(𝑦∣𝑑𝑜(𝑥))=∑𝑧𝑃(𝑦∣𝑥,𝑧)𝑃(𝑧)"},
      {"a.txt", "P_x(y) = sum P(y|x,z) P(z)"},
      {"a.txt", "P[X](Y) = Sum[Z](P(Y | X, Z) * P(Z))"},
      {"a.txt", "Pr[y | \"do\"(x)] = sum_k Pr[y | x, Z=k]\r\n    Pr[Z=k]"},
      {"a.txt", "f(y|do(x)) = ∫ f(y|x,z) f(z) dz"},
      {"a.md", "# Answer\n\n> So `P(y\\|do(x)) = Σ<sub>z</sub> P(y\\|x,z) P(z)`. <!-- P(y) = P(x) -->"},
      {"a.tex", R"(P ( y \mid d o ( x ) ) = \sum _ { z } P ( y \mid x , z ) P ( z ) \tag {3.19})"},
      {"a.tex",
       R"(\[ \mathbb P\left(y \,\middle|\, \hat x\right) = \sum\limits_{z \in \mathcal Z}{\color{red}P(y|x,z)}P(z). \])"},
      {"a.tex",
       R"(\newcommand{\pr}[2][]{P(#2#1)}\def\act#1{\text{do}(#1)} $\pr{y|\act x} = \sum_z\pr[|x,z]{y}\pr z$ % = 1)"},
      {"a.tex",
       R"(\begin{align} P(y|\operatorname{do}(x)) =& \sum_zP(y|x,z) \nonumber\\ &\quad\times P(z) \end{align})"},
  };
  for (const auto& [name, document] : documents) {
    INFO(std::string(document));
    CHECK(reading(back_door, document, name) == "P(Y | do(X)) = sum_{Z} P(Y | X, Z) P(Z)");
  }
}

TEST_CASE("names are found under the spellings of mathematics") {
  const std::string graph = "dag { W1 -> \"blood pressure\" -> stroke_risk  alpha }";
  CHECK(reading(graph, R"($P(\text{stroke\_risk} | \text{blood pressure}) = P(w'_{1}, \alpha)$)") ==
        "P(stroke_risk | \"blood pressure\") = P(W1', alpha)");
  CHECK(reading("dag { E -> P }", "E[P | e] = sum_p p P(p | E=e)") == "E[P | E] = sum_{P} \"P\" P(P | E)");
}

TEST_CASE("potential outcomes are read in each of their forms") {
  const std::string graph = "dag { L -> A -> M -> Y  L -> Y }";
  for (const std::string outcome : {"Y^{a=1}", "Y(1)", "Y_i(1)", "Y^1", "Y_1", "Y_{A=1}", "Y¹", "Y[A=1]"})
    CHECK(reading(graph, "E[" + outcome + "] = E[Y | A=1]") == "E[Y[A=1]] = E[Y | A=1]");
  CHECK(reading(graph, "E[Y^{a, M^{a'}}] = E[Y_{a, M_{a'}}]") == "E[Y[A, M=M[A']]] = E[Y[A, M=M[A']]]");
  CHECK(reading(graph, "E[Y^a] = E[E[Y | A=a, L]]") == "E[Y[A]] = sum_{L} E[Y | A, L] P(L)");
}

TEST_CASE("with P* for the target, P is the source") {
  CHECK(reading("dag { S [transport]  S -> Z -> Y }", "P^*(y|z) = P(y|z,s) = P(y|z)") ==
        "P(Y | Z) = P(Y | Z)\nP(Y | Z) = P(Y | S, Z)");
}

TEST_CASE("a query may use the notation of a proof") {
  const Graph graph = graph_of(back_door);
  CHECK(to_text(graph, expression_of(graph, R"(\mathbb{E}[Y \mid \text{do}(X=1)] - E[Y^{x=0}])")) ==
        "E[Y | do(X=1)] - E[Y[X=0]]");
  CHECK(to_text(graph, expression_of(graph, "P_x(y)")) == "P(Y | do(X))");
}

TEST_CASE("a reason belongs to the step that it is written for") {
  const std::string first = "P(Y | do(X), Z) = P(Y | X, Z) R2\n";
  CHECK(reading(back_door, "By the second rule, P(y|do(x),z) = P(y|x,z). Rule 3 gives P(z|do(x)) = P(z).") ==
        first + "P(Z | do(X)) = P(Z) R3");
  CHECK(reading(back_door, "P(y|do(x),z) = P(y|x,z) by Rule II, and P(z|do(x)) = P(z) by R3.") ==
        first + "P(Z | do(X)) = P(Z) R3");
  for (const char* layout :
       {"P(y|do(x),z) = P(y|x,z) by rule 2 = P(y|z) by rule 1",
        "P(y|do(x),z)\n= {rule 2}\n P(y|x,z)\n= {rule 1}\n P(y|z)",
        "P(y|do(x),z)\n  = P(y|x,z)\n     by rule 2\n  = P(y|z)\n     by rule 1",
        "P(y|do(x),z)\n  (rule 2)\n  = P(y|x,z)\n  (rule 1)\n  = P(y|z)",
        R"($P(y|do(x),z) \overset{R2}{=} P(y|x,z) \stackrel{\text{rule 1}}{=} P(y|z)$)"}) {
    INFO(std::string(layout));
    CHECK(reading(back_door, layout) == first + "P(Y | X, Z) = P(Y | Z) R1");
  }
  CHECK(reading(back_door, "Rule 2 does not apply, yet P(z|do(x)) = P(z)") == "P(Z | do(X)) = P(Z)");
}

TEST_CASE("a chain goes on past an equality in a reason, and through a name") {
  CHECK(reading(back_door, "P(y) = P(x)  (since P(z|x) = P(z))\n = P(z)") ==
        "P(Y) = P(X)\nP(Z | X) = P(Z)\nP(X) = P(Z)");
  CHECK(reading(back_door, "Let ATE = P(y).\nThen ATE = P(x).") == "P(Y) = P(X)");
}

TEST_CASE("what looks like a step is never passed over") {
  const std::pair<const char*, const char*> faults[] = {

      {"P(y|do(x) = sum_z P(y|x,z) P(z)", "2:2: this bracket is never closed"},
      {"\nP(y|do(x) = P(y|x)).", "3:11: a bracket before this = is not closed"},
      {"P(y) = sum_z P(y|z) P(z", "2:22: this bracket is never closed"},
      {"P(y) = the same", "2:8: the right side"},
      {"  = ???", "2:5: the right side"},
      {"log(P(y)) = P(y)", "2:1: this seems to be part"},
      {"g(y) = P(y)", "2:4: the left side"},
      {"Q(y|x) = Q(y)", "2:10: the right side"},
      {"P(y) = sum_z P(y|z) Q(z)", "2:21: this seems to be part"},
      {"P(y) = P(y)^2", "2:12: this seems to be part"},
      {"$P(y) = P(y) \\foo$", "2:14: this seems to be part"},
      {"P(y) ∝ P(y, z)", "2:6: only an equality"},
      {"P(y) = P(w)", "2:10: the graph has no variable w"},
      {"\\def\\a{\\a\\a} $P(y) = \\a$", "2:22: the macros here expand without end"},
  };
  CHECK(refusal("It is obvious.") == "proof.txt:1:1: this proof has no step");
  for (const auto& [line, report] : faults) {
    const std::string found = refusal(std::string("P(x) = P(x)\n") + line);
    INFO(std::string(line), " gave ", found);
    CHECK(found.starts_with(std::string("proof.txt:") + report));
  }
}

TEST_CASE("an ambiguous formula is refused with both readings") {
  CHECK(refusal("P(y) = P(x,y) / P(x) P(z)").ends_with("(P(X, Y) / P(X)) P(Z) or P(X, Y) / (P(X) P(Z))"));
  CHECK(refusal("P(y) = sum_z P(y,z) / sum_z P(z)")
            .ends_with("(sum_{Z} P(Y, Z)) / (sum_{Z} P(Z)) or (sum_{Z} P(Y, Z) / (sum_{Z} P(Z)))"));
  CHECK(refusal("P(y) = sum_z P(y,z) - P(z)")
            .ends_with("(sum_{Z} P(Y, Z)) - P(Z) or sum_{Z} (P(Y, Z) - P(Z))"));
}

TEST_CASE("deep nesting is refused, not followed") {
  constexpr std::size_t depth = 20'000;
  std::string worlds;
  for (std::size_t i = 0; i < depth; ++i) worlds += "Y^{";
  for (const std::string& side : {std::string(depth, '(') + "P(y)" + std::string(depth, ')'),
                                  "P(" + worlds + "x" + std::string(depth, '}') + ")"})
    CHECK(refusal("P(y) = " + side).find("nest") != std::string::npos);
}

TEST_CASE("scrambled text is read or refused, and nothing else") {
  const std::vector<std::string> pieces = {"P(",
                                           "y",
                                           "x'",
                                           "|",
                                           ")",
                                           "do(",
                                           "=",
                                           "\\sum_",
                                           "{",
                                           "}",
                                           "$",
                                           "\\\\",
                                           "&",
                                           "\n",
                                           " ",
                                           "^",
                                           "_",
                                           "\\frac",
                                           "\\text{",
                                           "∫",
                                           "dz",
                                           "E[",
                                           "]",
                                           ",",
                                           "⫫",
                                           "rule 2",
                                           "G",
                                           "\"",
                                           "#",
                                           "%",
                                           "\\begin{align}",
                                           "\\end{align}",
                                           "\\def\\a",
                                           "\\a",
                                           "P(y|x)",
                                           "P(y) = P(z)",
                                           "\\overline",
                                           "1",
                                           "-",
                                           "/",
                                           "ẑ",
                                           "ₘ"};
  Random random(11);
  std::size_t read = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string text;
    for (std::size_t i = 1 + below(random, 14); i > 0; --i) text += pieces[below(random, pieces.size())];
    INFO(text);
    read += refusal(text, round % 2 == 0 ? "a.tex" : "a.txt").starts_with("read as") ? 1U : 0U;
  }
  CHECK(read > 20);
}
