#pragma once

#include <docalc/render/document.hpp>

/// The answers about a graph that other reports tell too.
namespace docalc {

void tell_sets(Page& page, const struct SetsAnswer& answer);
void tell_separation(Page& page, const struct SeparatedResult& result);

}  // namespace docalc
