% Written by r/write-jobs from the table of jobs.
\name{graph_convert}
\alias{graph_convert}
\title{Write a graph as dagitty text, DOT or JSON}
\description{Write a graph as dagitty text, DOT or JSON. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_convert(graph, query = NULL, latent = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
}
\value{A \link[=docalc-results]{result}, with the formats dagitty, dot, json, text, latex, markdown, html.}
