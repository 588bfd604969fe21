#pragma once

#include <string>
#include <string_view>

#include <docalc/render/style.hpp>

/// What every LaTeX output shares. It needs only the packages of texlive-latex-base and texlive-pictures.
namespace docalc {

/// Code that prints the text as it is, in text mode. Characters beyond ASCII stay as they are, so that the
/// source is legible: `latex_document` tells pdflatex how to set them.
std::string latex_text(std::string_view text);

/// Lines of text in typewriter type. It is not the verbatim environment, which a name could end.
std::string latex_lines(std::string_view text);

/// A cautious estimate of the text's width in ems, as pdflatex sets it in Computer Modern.
double latex_width(std::string_view text);

/// The width of the text block in ems. A fragment assumes that of the standard article class.
double latex_line_width(const Style& style);

/// The body in a whole document or, for a fragment, after a comment that names the packages it needs.
std::string latex_document(std::string_view body, const Style& style);

}  // namespace docalc
