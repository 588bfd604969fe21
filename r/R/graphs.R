# Writes R's graphs in a form that the engine reads, so that the engine judges their attributes.

graph_text <- function(graph) {
  if (inherits(graph, "formula")) graph <- list(graph)
  if (inherits(graph, "tidy_dagitty")) {
    ggdag_text(graph)
  } else if (inherits(graph, "igraph")) {
    igraph_text(graph)
  } else if (inherits(graph, "bn")) {
    bnlearn_text(graph)
  } else if (inherits(graph, "bn.fit")) {
    parents <- lapply(unclass(graph), `[[`, "parents")
    children <- rep(names(parents), lengths(parents))
    as_json(nodes = names(parents), directed = cbind(as.character(unlist(parents)), children))
  } else if (is.data.frame(graph)) {
    csv_text(graph, row.names = FALSE)
  } else if (is.matrix(graph)) {
    matrix_text(graph)
  } else if (is.list(graph) && length(graph) > 0L && all(vapply(graph, inherits, NA, "formula"))) {
    paste0("dagify(", paste(vapply(graph, deparse1, ""), collapse = ",\n"), ")")
  } else {
    refuse("a graph cannot be a ", class(graph)[[1L]],
           help = "Pass text, a path, formulas, a table of edges, or a graph of dagitty, ggdag, igraph or bnlearn.")
  }
}

as_json <- function(...) as.character(jsonlite::toJSON(list(...), digits = NA, force = TRUE))

csv_text <- function(table, ...) paste(utils::capture.output(utils::write.csv(table, na = "", ...)), collapse = "\n")

matrix_text <- function(graph) {
  if (is.character(graph)) {
    if (is.null(colnames(graph))) colnames(graph) <- c("from", "to", character(max(0L, ncol(graph) - 2L)))
    return(csv_text(graph, row.names = FALSE))
  }
  if (is.object(graph) || is.null(colnames(graph))) {
    refuse("an adjacency matrix must be a plain one, with the nodes as its column names",
           help = "A 1 is an arrow from the row to the column, so transpose one of pcalg's.")
  }
  csv_text(graph + 0, row.names = !is.null(rownames(graph)))
}

# bnlearn lists an undirected arc in both directions.
bnlearn_text <- function(graph) {
  arcs <- unname(graph$arcs)
  is_line <- duplicated(rbind(arcs[, 2:1, drop = FALSE], arcs))[nrow(arcs) + seq_len(nrow(arcs))]
  as_json(nodes = names(graph$nodes), directed = arcs[!is_line, , drop = FALSE],
          undirected = arcs[is_line & arcs[, 1L] < arcs[, 2L], , drop = FALSE])
}

# causaleffect and dosearch say by a description that a pair of arrows is a hidden cause, or a node is a switch.
igraph_text <- function(graph) {
  need_package("igraph", "an igraph graph")
  nodes <- igraph::vertex_attr(graph)
  edges <- igraph::edge_attr(graph)
  if (is.null(nodes[["name"]])) refuse("the nodes of this igraph graph have no names", help = "Set V(graph)$name.")
  if (!igraph::is_directed(graph) && igraph::ecount(graph) > 0L) refuse("the edges of this igraph graph are undirected")
  if (any(nodes[["description"]] %in% c("S", "T"))) {
    refuse("a node with the description S or T may stand for selection or for transport",
           help = "Remove that description, and set the node's attribute selected or transport to TRUE.")
  }
  ends <- igraph::as_edgelist(graph)
  links <- described(edges, from = as.character(ends[, 1L]), to = as.character(ends[, 2L]))
  if (any(edges[["description"]] %in% "U")) links$description[edges[["description"]] %in% "U"] <- "<->"
  as_json(graph = c(igraph::graph_attr(graph), note = ""), edges = links,
          nodes = described(nodes[names(nodes) != "name"], id = as.character(nodes[["name"]])))
}

# An attribute whose key JSON needs for a name, such as an edge's from, is kept as a note.
described <- function(attributes, ...) {
  keys <- list(...)
  is_taken <- names(attributes) %in% names(keys)
  names(attributes)[is_taken] <- paste0("note_", names(attributes)[is_taken])
  list2DF(c(keys, attributes))
}

# ggdag keeps a table beside the dagitty graph, and the user may have changed it.
ggdag_text <- function(graph) {
  table <- as.data.frame(graph$data)
  edges <- function(graph) unclass(graph_convert(graph))[[1L]][c("directed", "bidirected", "undirected")]
  if (!identical(edges(table[c("name", "to", "direction")]), edges(graph$dag))) {
    refuse("the table of this ggdag object has other edges than its graph", help = "Pass its $dag or its $data.")
  }
  unread <- setdiff(names(table), c("name", "to", "direction", "x", "y", "xend", "yend", "circular", "label"))
  if (length(unread) > 0L) caution("these columns of the ggdag object are not read: ", toString(unread))
  as.character(graph$dag)
}
