#pragma once

#include <string>
#include <string_view>

#include <docalc/render/picture/emphasis.hpp>

/// Pictures of graphs. A latent node has a dashed outline, an indicator is square, and a bidirected edge is a
/// dashed arc.
namespace docalc {

/// An <svg> element, which is a file too. It has no ids, so a page can hold many. `zoom` is pixels to a
/// point.
std::string to_svg(const Layout& layout, const Emphasis& emphasis, double zoom = 1.7);

/// A tikzpicture environment that needs no TikZ library, shrunk if it is larger than `room` (in points).
/// `options` are added to the environment's own.
std::string to_tikz(const Layout& layout, const Emphasis& emphasis, Point room,
                    std::string_view options = {});

/// These lay the diagram out, and tint its roles. They throw InputError if it is too large.
std::string to_svg(const Diagram& diagram);
/// A fragment to paste into LaTeX.
std::string to_tikz(const Diagram& diagram);

/// `to_dot`, with labels that keep Graphviz from drawing an &amp; in a name as the sign that it stands for.
std::string to_dot_picture(Diagram diagram);

}  // namespace docalc
