#include <docalc/base/text.hpp>
#include <docalc/numeric/estimate/models.hpp>
#include <fmt/core.h>

namespace docalc {

Glm Models::fit(const Sample& sample, const RegressionTerms& right_side, Rows rows,
                std::span<const double> response, Family family, const std::string& name,
                Findings& findings) const {
  if (work.progress && rows.size() > 100'000) work.progress("Fitting " + name);
  const std::size_t count = rows.size();
  Glm glm(std::make_shared<const Design>(sample, right_side),
          {sample.inputs(), std::move(rows), response, family, {}, work.threads});
  if (glm.rank() >= count) {
    throw Undecided(fmt::format("{} has as many terms as rows ({})", name, count),
                    "Use fewer terms, or more data.");
  }
  if (const auto dropped = glm.collinear(); !dropped.empty())
    findings.warn(
        fmt::format("Dropped from {}, as collinear with earlier terms: {}.", name, listed(dropped)));
  return glm;
}

}  // namespace docalc
