# Results on a graphics device, and in R Markdown and Quarto.

plot.docalc_result <- function(x, ...) {
  if (inherits(x, "docalc_estimate")) {
    plot_numbers(numbers_of(x, c("estimate", "conf.low", "conf.high"), "numbers"), ...)
  } else if (inherits(x, "docalc_bounds")) {
    plot_numbers(cbind(NA, numbers_of(x, c("lower", "upper"), "numbers")), ...)
  } else if (inherits(x, "docalc_evaluation")) {
    plot_numbers(cbind(numbers_of(x, "estimate", "numbers"), NA, NA), ...)
  } else {
    plot_picture(picture_of(x), ...)
  }
  invisible(x)
}

# Each row has a point and the ends of a line. Its name stands above it, since a query is too long for a margin.
plot_numbers <- function(numbers, xlim = range(numbers, finite = TRUE), xlab = "", ...) {
  if (!any(is.finite(numbers))) refuse("this result has no numbers")
  heights <- rev(seq_len(nrow(numbers)))
  plot(numbers[, 1L], heights, xlim = xlim, ylim = c(0.5, nrow(numbers) + 0.7), xlab = xlab, ylab = "", yaxt = "n",
       pch = 19L, ...)
  graphics::segments(numbers[, 2L], heights, numbers[, 3L], heights, lwd = 2)
  graphics::text(graphics::par("usr")[[1L]], heights + 0.3, rownames(numbers), pos = 4L, cex = 0.8)
}

picture_of <- function(x) {
  if ("svg" %in% formats_of(x)) {
    return(format(x, "svg"))
  }
  about <- if (inherits(x, "docalc_diagram")) list(graph = document("graph", x)) else attr(x, "about")
  if (is.null(about[["graph"]])) refuse("this result has no graph to draw")
  rendered(checked(.Call(c_run, "graph draw", about)), "svg")
}

plot_picture <- function(svg, ...) {
  need_package("rsvg", "plotting a graph")
  pixels <- rsvg::rsvg_nativeraster(charToRaw(svg), width = 1600L)
  margins <- graphics::par(mar = c(0.5, 0.5, 2, 0.5))
  on.exit(graphics::par(margins))
  plot(NA, xlim = c(0, ncol(pixels)), ylim = c(0, nrow(pixels)), asp = 1, axes = FALSE, xlab = "", ylab = "", ...)
  graphics::rasterImage(pixels, 0, 0, ncol(pixels), nrow(pixels))
}

typeset <- function(x, ...) {
  is_picture <- inherits(x, "docalc_picture")
  if (knitr::is_latex_output()) {
    needs <- lapply(c("amsmath", "tikz"), rmarkdown::latex_dependency)
    knitr::raw_latex(if (is_picture) format(x, "tikz") else format(x, "latex", fragment = TRUE, ...), meta = needs)
  } else if (knitr::is_html_output(excludes = c("markdown", "gfm", "epub"))) {
    knitr::raw_html(if (is_picture) format(x, "svg") else format(x, "html", fragment = TRUE, ...))
  } else if (is_picture) {
    invisible(plot(x))
  } else {
    knitr::asis_output(format(x, "markdown", ...))
  }
}

knit_print.docalc_result <- function(x, ...) typeset(x) # nolint: object_name_linter.

knit_print.docalc_summary <- function(x, ...) typeset(x$result, brief = TRUE) # nolint: object_name_linter.
