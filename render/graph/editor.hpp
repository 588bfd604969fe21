#pragma once

#include <string>

#include <docalc/analysis/graph/changes.hpp>
#include <docalc/parser/query_file.hpp>

namespace docalc {

/// The graph of a file, whatever is wrong with its queries. It may have no nodes. Throws InputError.
Diagram diagram_in(const Source& source);

/// Makes a query file say what was done to its picture, and leaves the rest of it as it was typed.
class Editor {
 public:
  explicit Editor(const Source& source);

  const Graph& graph() const { return diagram_.graph; }
  /// A new name reaches the other statements. A query goes with a variable that is removed or hidden. A new
  /// exposure or outcome changes the query, if that is the only one and asks about an effect.
  void apply(const Change& change);
  /// A graph in another format becomes a dag block.
  std::string text() const;

 private:
  void rename(const std::string& name, const std::string& new_name);
  void drop_queries_about(const std::string& name);
  void change_roles(const Change& change);

  Source source_;    ///< Its graph has the new names, and none of the other changes.
  Diagram diagram_;  ///< With all of them.
};

/// The text with this graph for its own. A line of the graph stays unless it says what is no longer so.
std::string with_graph(const Source& source, const Diagram& diagram);

}  // namespace docalc
