% Written by r/write-jobs from the table of jobs.
\name{graph_equivalence}
\alias{graph_equivalence}
\title{Find the graphs with the same independencies}
\description{Find the graphs with the same independencies. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_equivalence(graph, query = NULL, latent = NULL, members = FALSE, limit = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
\item{members}{List the graphs, not what they share. \code{TRUE} or \code{FALSE}.}
\item{limit}{List at most this many, or 0 for all; 100 by default. A whole number.}
}
\value{A \link[=docalc-results]{result}, with the formats dagitty, dot, json, text, latex, markdown, html.}
