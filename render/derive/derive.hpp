#pragma once

#include <span>
#include <string>
#include <vector>

#include <docalc/graph/diagram.hpp>
#include <docalc/proofs/answer.hpp>
#include <docalc/render/document.hpp>
#include <docalc/render/json.hpp>

/// The parts of what `derive` writes.
namespace docalc {

struct Fragility;
struct Witness;

/// What the query asks about is blue, and what it acts on is orange.
Emphasis roles_in(const Expression& query);

/// "query = formula", and the definitions that the formula needs.
void tell_formula(Page& page, const Identification& found, const std::optional<Expression>& asked = {});

/// For a paper, up to three uses of the rules make one line, and so do up to three laws of probability.
std::vector<Equalities::Line> lines_of(std::span<const Step> steps, Detail detail);

inline constexpr const char* main_title = "Derivation";

/// A chain under its heading, or a stretch of one.
struct Passage {
  std::string title;
  Equalities equalities;
};

/// The lemmas, and then the main chain. In a long proof, the steps that split the query come before the
/// lemmas about its factors, and the chain is taken up again after them.
std::vector<Passage> passages_of(const Identification& found, Detail detail);

/// "Another formula", with its name if it has one.
std::string alternative_title(const Identification& other);
/// "P(Y | do(X)) is identifiable, by the back-door formula."
Phrase headline(const Answer& answer);
/// How the query was read, and what faults have cost. Mostly there is nothing to say.
std::vector<Phrase> notes_of(const Answer& answer);
/// What it says, as mathematics.
Phrase claim_in(const Assumption& assumption);

inline constexpr const char* no_witness =
    "No two models were built: witnesses cover queries without counterfactuals, from the joint of the "
    "observed variables.";
/// "Y = X xor U xor N" for each bit of model 0 or 1, causes first.
std::vector<std::string> equations_of(const Witness& witness, std::size_t model);
/// The coins, the equations of both models, and the query's two values.
void tell_witness(Page& page, const Witness& witness, const Expression& query);

/// The absent edges by what they would do, and a picture of them if they are few.
void tell_fragile(Page& page, const Diagram& diagram, const std::vector<Fragility>& edges);
Json fragile_json(const Graph& graph, const std::vector<Fragility>& edges);

/// The graph, and each answer with its proof.
void tell_proofs(Page& page, const DeriveResult& result);

/// The same without the graph.
void tell_answers(Page& page, const DeriveResult& result);

/// A line for each answer.
void write_json(const DeriveResult& result, const Sink& sink);
/// A query file that `check` accepts, with a `proof` block for each formula. An answer without a formula
/// becomes a remark.
std::string proof_file(std::span<const DeriveResult> results, Detail detail);

}  // namespace docalc
