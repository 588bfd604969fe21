% Written by r/write-jobs from the table of jobs.
\name{graph_blanket}
\alias{graph_blanket}
\title{Find the Markov blanket of some nodes}
\description{Find the Markov blanket of some nodes. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_blanket(graph, nodes, query = NULL, latent = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{nodes}{One node or several. Strings.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html.}
