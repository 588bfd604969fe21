% Written by r/write-jobs from the table of jobs.
\name{graph_project}
\alias{graph_project}
\title{Replace the latent nodes by the edges that they leave}
\description{Replace the latent nodes by the edges that they leave. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_project(graph, keep = NULL, query = NULL, latent = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{keep}{Hide all nodes but these. Strings.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
}
\value{A \link[=docalc-results]{result}, with the formats dagitty, dot, json, text, latex, markdown, html.}
