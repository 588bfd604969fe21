#pragma once

#include <docalc/proofs/check/workbench.hpp>

/// Proves an equation by bringing both sides to one form. Terms become ratios of joints; sums are taken as
/// far as they can be, innermost first; and the kernel's normal form cancels and sorts what is left.
namespace docalc {

/// By the laws of probability alone, so joints stay as they are.
std::optional<Theorem> equal_by_laws(Workbench& bench, const Expression& left, const Expression& right);

/// With each joint broken into the factors of the graph's districts. Those factors obey no equations but the
/// ones that summing uses, so this proves all but a few true steps, however far they leap.
std::optional<Theorem> equal_by_districts(Workbench& bench, const Expression& left, const Expression& right);

}  // namespace docalc
