#include <docalc/api/exercise.hpp>
#include <docalc/api/job.hpp>

namespace docalc {

std::vector<Job> exercises_jobs() {
  return {{.name = "exercise",
           .summary = "Set a problem to practise on, give hints, and mark an answer",
           .examples = {"--topic frontdoor --seed 7 --hints 1",
                        "--topic unidentifiable --answer 'not identifiable'",
                        "--topic backdoor --difficulty 2 --student Ada --student Ben -o sheet.tex"},
           .work = exercise,
           .leading = {"topic"},
           .styles = {"paper", "cut_graphs", "worlds"}}};
}

}  // namespace docalc
