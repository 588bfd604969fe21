#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <docalc/base/source.hpp>
#include <docalc/graph/diagram.hpp>

namespace docalc {

enum class Role : std::uint8_t { exposure, outcome, adjusted, latent, transport, selection };
enum class Link : std::uint8_t { directed, bidirected, undirected };
/// Whether a job can work on an equivalence class.
enum class Undirected : std::uint8_t { refused, allowed };

/// Collects named nodes and edges in any order, and makes a diagram that does not depend on that order.
/// Every reader of graphs goes through it. Spans point into the source, and may be left out with it.
class GraphBuilder {
 public:
  /// Stands for a node until `build` gives it its number.
  using Handle = std::uint32_t;

  GraphBuilder() = default;
  explicit GraphBuilder(Source source) : source_(std::move(source)) {}

  /// The node of this name, which is added if it is new.
  Handle node(std::string_view name, Span span = {});
  void edge(Handle from, Link link, Handle to, Span span = {}, std::optional<Point> bend = {});
  void mark(Handle node, Role role);
  void place(Handle node, Point position) { nodes_[node].position = position; }
  void label(Handle node, std::string label) { nodes_[node].label = std::move(label); }

  /// Throws InputError for a cycle, a refused undirected edge, or marks that contradict the edges.
  Diagram build(Undirected undirected = Undirected::refused) const;

 private:
  struct NodeEntry {
    std::string name;
    Span span;
    unsigned roles = 0;
    std::optional<Point> position;
    std::string label;
  };
  struct EdgeEntry {
    Handle from;
    Handle to;
    Link link;
    Span span;
  };
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  [[noreturn]] void refuse(Span span, const std::string& cause, const std::string& help = {}) const;
  [[noreturn]] void refuse_cycle(const std::vector<Handle>& cycle) const;
  void check_marks(const Graph& graph, const std::vector<Handle>& handles) const;

  std::optional<Source> source_;
  std::vector<NodeEntry> nodes_;
  std::vector<EdgeEntry> edges_;
  std::vector<std::pair<EdgeEntry, Point>> bends_;
  std::unordered_map<std::string, Handle, NameHash, std::equal_to<>> handles_;
};

}  // namespace docalc
