# Reads problems as JSON, and prints the peer's formula for each on a line, or an empty line if it has none.
peer <- commandArgs(trailingOnly = TRUE)[1]
problems <- jsonlite::fromJSON(readLines(file("stdin"), warn = FALSE), simplifyVector = FALSE)
invisible(loadNamespace(peer))

from_causaleffect <- function(p) {
  hidden <- c(p$bidirected, lapply(p$bidirected, rev))
  graph <- igraph::graph_from_edgelist(matrix(unlist(c(p$directed, hidden)), ncol = 2, byrow = TRUE))
  graph <- igraph::set_edge_attr(graph, "description", length(p$directed) + seq_along(hidden), "U")
  causaleffect::causal.effect(unlist(p$outcomes), unlist(p$actions), unlist(p$given), graph)
}

from_dosearch <- function(p) {
  joint <- sprintf("P(%s)", paste(p$nodes, collapse = ","))
  dosearch::dosearch(joint, p$query, paste(p$edges, collapse = "\n"), control = list(heuristic = TRUE))$formula
}

for (p in problems) {
  solve <- if (peer == "causaleffect") from_causaleffect else from_dosearch
  cat(tryCatch(solve(p), error = function(e) ""), "\n", sep = "")
}
