#pragma once

#include <docalc/data/table.hpp>

namespace docalc {

/// The rows in ascending order of their cells and then of their weights. A missing value comes last.
Table in_order(Table table);

}  // namespace docalc
