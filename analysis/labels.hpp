#pragma once

#include <functional>
#include <vector>

#include <docalc/analysis/problem.hpp>
#include <docalc/data/table.hpp>

/// The value labels of a statistics package's file, and what they mean for a query.
namespace docalc {

/// The variables whose values the expression averages, orders or computes with.
NodeSet used_as_numbers(const Expression& expression);

/// Throws InputError if two files give one label different codes, since files are matched by code.
void require_like_labels(const std::string& variable, const std::vector<ValueLabels>& files);

/// A variable's labels, in each file that has it.
using LabelsOf = std::function<std::vector<ValueLabels>(Node)>;

/// The query with the code in place of each label. Throws InputError for a constant that may mean two codes.
Query with_codes_for_labels(Query query, const Graph& graph, const LabelsOf& labels_of);

/// Throws InputError if an assumption or a list of values has a label, since proofs go by its spelling.
void refuse_labels_in_premises(const Problem& problem, const LabelsOf& labels_of);

}  // namespace docalc
