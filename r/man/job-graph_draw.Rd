% Written by r/write-jobs from the table of jobs.
\name{graph_draw}
\alias{graph_draw}
\title{Draw the graph, at dagitty's positions if it has them}
\description{Draw the graph, at dagitty's positions if it has them. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_draw(graph, latent = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{latent}{Treat these nodes as hidden. Strings.}
}
\value{A \link[=docalc-results]{result}, with the formats svg, tikz, dot.}
