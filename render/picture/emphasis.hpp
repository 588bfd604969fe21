#pragma once

#include <cstdint>
#include <optional>

#include <docalc/graph/separation.hpp>
#include <docalc/proofs/hedge.hpp>
#include <docalc/render/picture/layout.hpp>

namespace docalc {

enum class Tint : std::uint8_t { none, blue, orange, grey };
enum class Weight : std::uint8_t { plain, faint, bold };

/// What a picture draws the eye to. The tints are told apart by most colour-blind readers.
struct Emphasis {
  NodeSet blue;
  NodeSet orange;
  NodeSet grey;
  Cut cut;                       ///< The edges that it removes are faint.
  std::optional<NodeSet> focus;  ///< Edges among these nodes are bold, and all others faint.

  /// Outcomes are blue, exposures orange and adjusted nodes grey.
  static Emphasis of(const Diagram& diagram) {
    return {diagram.outcomes, diagram.exposures, diagram.adjusted};
  }
  /// The two sides are blue and orange, and what is given is grey.
  static Emphasis of(const Separation& claim) { return {claim.a, claim.b, claim.given, claim.cut}; }
  /// The inner set is blue, and the rest of the outer set orange.
  static Emphasis of(const Hedge& hedge) {
    return {hedge.inner, hedge.outer - hedge.inner, {}, {}, hedge.outer};
  }

  Tint tint(Node node) const {
    return blue.contains(node)     ? Tint::blue
           : orange.contains(node) ? Tint::orange
           : grey.contains(node)   ? Tint::grey
                                   : Tint::none;
  }

  Weight weight(const Curve& curve) const {
    const auto [from, to] = curve.edge;
    if (focus) return focus->contains(from) && focus->contains(to) ? Weight::bold : Weight::faint;
    const bool kept =
        curve.link == Link::directed ? cut.keeps_arrow(from, to) : cut.keeps_bidirected(from, to);
    return kept ? Weight::plain : Weight::faint;
  }
};

}  // namespace docalc
