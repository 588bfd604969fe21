#pragma once

#include <docalc/data/data.hpp>

namespace docalc::discovery {

/// A few weighted rows that have the same counts, gaps, means and covariances as the data, in every group. No
/// test or score of PC and GES can tell the two apart.
Table condensed(GroupMoments moments);

}  // namespace docalc::discovery
