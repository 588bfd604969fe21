#pragma once

#include <optional>
#include <vector>

#include <docalc/graph/separator.hpp>

namespace docalc {

/// A shortest directed path from one set to another in the cut graph. If they share a node, that node alone.
std::optional<Path> directed_path(const Graph& graph, const NodeSet& from, const NodeSet& to, Cut cut = {});

/// The first path and then the second, which starts where the first ends.
Path joined(Path first, const Path& second);

/// The nodes at which two arrowheads of the path meet.
std::vector<Node> colliders_on(const Path& path);

enum class PathKind : std::uint8_t {
  causal,     ///< Every arrow points away from its start.
  back_door,  ///< It starts with an arrowhead.
  other,      ///< It leaves along an arrow, and then meets a collider.
};

/// A path, and what a set of given nodes does to it.
struct JudgedPath {
  Path path;
  PathKind kind = PathKind::causal;
  std::vector<Node> given;             ///< Its non-colliders that are given. Each blocks it.
  std::vector<Node> closed_colliders;  ///< Its colliders with no given descendant. Each blocks it.
  std::vector<Node> opened_colliders;

  bool open() const { return given.empty() && closed_colliders.empty(); }
};

JudgedPath judged(const Graph& graph, Path path, const NodeSet& given);

/// Lists the paths that meet `claim.a` only at their start and `claim.b` only at their end, shortest first
/// and with polynomial delay. The claim has no cut.
void list_paths(const Graph& graph, const Separation& claim, bool only_open,
                const Receiver<JudgedPath>& receive);

}  // namespace docalc
