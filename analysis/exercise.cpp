#include <set>

#include <docalc/analysis/exercise.hpp>
#include <docalc/base/hash.hpp>
#include <docalc/base/interrupt.hpp>
#include <docalc/base/spelling.hpp>
#include <docalc/numeric/resampling.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

/// Draws one exercise. Which one it keeps depends on criteria and verdicts alone, and not on any search. Each
/// draw has a statement of its own, since compilers differ in the order in which they evaluate operands.
class ExerciseSetter {
 public:
  ExerciseSetter(Topic topic, std::size_t difficulty, const Draws& draws)
      : topic_(topic), difficulty_(difficulty), draws_(draws) {}

  /// The answer and the rule are drawn first, so that neither is the likelier for being easier to come by.
  Exercise set() {
    const std::size_t sixths_affirmed = is_yes_or_no()                                 ? 3
                                        : topic_ == Topic::unidentifiable              ? 2
                                        : topic_ == Topic::counterfactual              ? 4
                                        : topic_ == Topic::backdoor && difficulty_ > 1 ? 5
                                                                                       : 6;
    is_affirmed_ = draws_.below(6) < sixths_affirmed;
    rule_ = static_cast<Rule>(1 + draws_.below(3));
    for (;;) {
      checkpoint();
      Exercise candidate{topic_, load_problem({"exercise", file()})};
      const Graph& graph = candidate.problem.graph();
      candidate.effect = {{graph.find("X").value()}, {graph.find("Y").value()}};
      candidate.is_affirmed = is_affirmed_;
      if (suits(candidate)) return candidate;
    }
  }

 private:
  bool is_yes_or_no() const { return topic_ == Topic::separation || topic_ == Topic::rules; }
  bool is_about_paths() const { return is_yes_or_no() || topic_ == Topic::backdoor; }

  bool is_nested() const { return topic_ == Topic::counterfactual && difficulty_ == 3; }

  /// In a causal order. No other letter has a second meaning in a formula.
  Strings names() {
    constexpr std::string_view letters = "ABCHKLNRSVWZ";
    const std::size_t count = 3 + difficulty_ + (is_about_paths() && difficulty_ > 1 ? 1 : 0);
    Strings names;
    for (const std::size_t index : draws_.permutation(letters.size())) names.emplace_back(1, letters[index]);
    names.resize(count);
    const std::size_t outcome = count - 1 - (is_about_paths() ? draws_.below(2) : 0);
    names[outcome] = "Y";
    const std::size_t treatment = draws_.below(outcome - (is_nested() ? 1 : 0));
    names[treatment] = "X";
    if (is_nested()) names[treatment + 1 + draws_.below(outcome - treatment - 1)] = "M";
    return names;
  }

  /// Each node but the last has a child, so none is idle.
  std::string file() {
    const Strings nodes = names();
    std::set<std::string> arrows;
    std::set<std::string> confounders;
    const auto later = [&](std::size_t node) {
      return nodes[node + 1 + draws_.below(nodes.size() - node - 1)];
    };
    const auto add_arrow = [&](std::size_t from) {
      arrows.insert(fmt::format("{} -> {}", nodes[from], later(from)));
    };
    for (std::size_t node = 0; node + 1 < nodes.size(); ++node) add_arrow(node);
    for (std::size_t more = draws_.below(nodes.size() - 1) + (is_about_paths() ? 1 : 0); more > 0; --more)
      add_arrow(draws_.below(nodes.size() - 1));
    for (std::size_t more = is_about_paths() ? draws_.below(difficulty_) : 1 + draws_.below(difficulty_ + 1);
         more > 0; --more) {
      const std::size_t from = draws_.below(nodes.size() - 1);
      const std::string to = later(from);
      confounders.insert(fmt::format("{} <-> {}", std::min(nodes[from], to), std::max(nodes[from], to)));
    }
    std::string text = "dag {\n";
    for (const auto* const edges : {&arrows, &confounders}) {
      for (const std::string& edge : *edges) text += fmt::format("  {}\n", edge);
    }
    return text + "}\n" + query();
  }

  std::string query() const {
    if (is_yes_or_no()) return "";
    if (topic_ != Topic::counterfactual) return "query P(Y | do(X))\n";
    return is_nested() ? "query E[Y[X=1, M=M[X=0]]]\n" : "query E[Y[X=1] | X=0]\n";
  }

  std::vector<Node> some_others(const Exercise& exercise, std::size_t count) {
    const Effect& ends = exercise.effect;
    const std::vector<Node> others =
        (exercise.problem.graph().nodes() - ends.treatments - ends.outcomes).to_vector();
    std::vector<Node> chosen;
    for (const std::size_t index : draws_.permutation(others.size())) chosen.push_back(others[index]);
    chosen.resize(std::min(count, chosen.size()));
    return chosen;
  }

  /// No single edge settles it. A yes needs what is given or cut, and a harder no needs a collider.
  bool turns_on_paths(const Graph& graph, const Separation& claim) const {
    const std::optional<Path> path = open_path(graph, claim);
    if (!path) return is_affirmed_ && !holds(graph, {claim.a, claim.b});
    return !is_affirmed_ && path->nodes.size() > 2 && (difficulty_ == 1 || !colliders_on(*path).empty());
  }

  bool suits_separation(Exercise& exercise) {
    const std::vector<Node> given = some_others(exercise, 1 + draws_.below(difficulty_));
    exercise.claim = {exercise.effect.treatments, exercise.effect.outcomes, NodeSet::of(given)};
    std::size_t paths = 0;
    list_paths(exercise.problem.graph(), *exercise.claim, false,
               [&](const JudgedPath&) { return ++paths <= difficulty_; });
    return paths > difficulty_ && turns_on_paths(exercise.problem.graph(), *exercise.claim);
  }

  bool suits_rules(Exercise& exercise) {
    Shape left{exercise.effect.outcomes};
    for (const Node node : some_others(exercise, difficulty_))
      (draws_.below(2) == 0 ? left.actions : left.observations).insert(node);
    Shape right = left;
    (rule_ == Rule::observation ? left.observations : left.actions) |= exercise.effect.treatments;
    if (rule_ == Rule::exchange) right.observations |= exercise.effect.treatments;
    const ProposedStep& step = exercise.step.emplace(ProposedStep{rule_, Term::of(left), Term::of(right)});
    const Kernel kernel(exercise.problem.graph());
    if (!turns_on_paths(kernel.graph(),
                        exercise.claim.emplace(kernel.condition(rule_, step.left, step.right).value())))
      return false;
    if (is_affirmed_) kernel.by_rule(rule_, step.left, step.right);  // It throws unless the step is true.
    return true;
  }

  /// Some set is needed. In a harder one, adjusting for everything is wrong.
  bool suits_backdoor(const Exercise& exercise, const Adjustment& adjustment, bool has_bow) const {
    const std::optional<NodeSet> smallest = adjustment.smallest();
    if (!smallest) return !is_affirmed_ && !has_bow;
    const NodeSet others =
        exercise.problem.graph().nodes() - exercise.effect.treatments - exercise.effect.outcomes;
    return is_affirmed_ && smallest->size() >= (difficulty_ == 3 ? 2U : 1U) &&
           (difficulty_ == 1 || adjustment.flaw(others));
  }

  bool has_its_status(const Problem& problem) const {
    const Answer answer = derive(problem.graph(), problem.knowledge, problem.queries.front().expression,
                                 {.status_alone = true});
    return answer.status == (is_affirmed_ ? Status::identified : Status::not_identifiable);
  }

  bool suits(Exercise& exercise) {
    if (topic_ == Topic::separation) return suits_separation(exercise);
    if (topic_ == Topic::rules) return suits_rules(exercise);
    const Graph& graph = exercise.problem.graph();
    const Node treatment = exercise.effect.treatments.front();
    const Node outcome = exercise.effect.outcomes.front();
    if (!descendants(graph, {treatment}).contains(outcome)) return false;
    const NodeSet children = NodeSet::of(graph.children(treatment));
    const bool has_bow = children.intersects(NodeSet::of(graph.siblings(treatment)));
    const Adjustment adjustment(graph, exercise.effect);
    if (topic_ == Topic::backdoor) return suits_backdoor(exercise, adjustment, has_bow);
    if (has_bow && difficulty_ > 1) return false;  // It would give the answer away.
    const std::optional<NodeSet> adjusted = adjustment.smallest();
    if (topic_ == Topic::counterfactual) {
      const bool is_hard_enough = difficulty_ == 1   ? !adjusted || !adjusted->empty()
                                  : difficulty_ == 2 ? !adjusted
                                                     : is_mediated(graph, children, outcome);
      return is_hard_enough && has_its_status(exercise.problem);
    }
    if (adjusted) return false;
    const std::optional<NodeSet> mediators = FrontDoor(graph, exercise.effect).minimal();
    if (topic_ == Topic::frontdoor) return mediators && mediators->size() >= (difficulty_ == 3 ? 2U : 1U);
    return (topic_ == Topic::unidentifiable || !mediators) && has_its_status(exercise.problem);
  }

  static bool is_mediated(const Graph& graph, const NodeSet& children, Node outcome) {
    const Node mediator = graph.find("M").value();
    return children.contains(mediator) && children.contains(outcome) &&
           NodeSet::of(graph.parents(outcome)).contains(mediator);
  }

  Topic topic_;
  std::size_t difficulty_;
  Draws draws_;
  bool is_affirmed_ = false;
  Rule rule_ = Rule::observation;
};

}  // namespace

Outcome ExerciseResult::outcome() const {
  const std::optional<Marking>& mark = exercises.front().mark;
  if (!mark || mark->verdict == Marking::Verdict::right) return Outcome::answered;
  return mark->verdict == Marking::Verdict::wrong ? Outcome::flawed : Outcome::undecided;
}

ExerciseResult exercise(const ExerciseOptions& options) {
  check_options(options);
  if (options.answer && options.students.size() > 1)
    throw InputError(with_options("`answer` marks the work of one `student`"));
  const Strings topics = options_of<ExerciseOptions>().front().choices();
  const auto topic = static_cast<Topic>(std::ranges::find(topics, options.topic) - topics.begin());
  ExerciseResult result{options};
  for (const std::string& student : options.students.empty() ? Strings{""} : options.students) {
    std::uint64_t stream = options.difficulty;
    for (const unsigned char byte : options.topic + ' ' + loose_form(Source("student", student).text()))
      stream = mix(stream, byte);
    Exercise& own = result.exercises.emplace_back(
        ExerciseSetter(topic, options.difficulty, {options.seed, stream}).set());
    own.student = student;
    const auto first = std::ranges::find_if(result.exercises, [&](const Exercise& other) {
      return other.problem.source.text() == own.problem.source.text() && other.claim == own.claim;
    });
    if (&*first != &own) own.same_as = first->student;
    if (own.form() == Exercise::Form::formula && (options.solution || options.hints > 0))
      own.derived = derive(own.problem, {.witness = options.solution && topic != Topic::counterfactual});
    if (options.answer) own.mark = marked(own, *options.answer);
  }
  return result;
}

}  // namespace docalc
