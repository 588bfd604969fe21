#pragma once

#include <docalc/numeric/model/tabular.hpp>
#include <docalc/render/json.hpp>

namespace docalc {

/// [{"name", "latent", "values", "parents", "table"}], with a list of exact entries for each row.
Json to_json(const TabularModel& model);
/// {"X": "0", "X'": "1"}: the symbols' values, as the model spells them.
Json to_json(const TabularModel& model, const Graph& graph, const Assignment& at);

}  // namespace docalc
