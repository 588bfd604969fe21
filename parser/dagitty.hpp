#pragma once

#include <docalc/graph/builder.hpp>

namespace docalc {

/// Reads dagitty statements from the offset on into the builder, and returns where they end: at a closing
/// brace, at the end of the text, or before something that is no statement. If `stop_at_keywords` is set,
/// they also end before a statement of a query file. Throws InputError.
std::size_t read_dagitty_statements(const Source& source, std::size_t offset, GraphBuilder& builder,
                                    bool stop_at_keywords);

}  // namespace docalc
