% Written by r/write-jobs from the table of jobs.
\name{graph_implies}
\alias{graph_implies}
\title{List the independencies that data must show}
\description{List the independencies that data must show. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_implies(graph, query = NULL, latent = NULL, one_per_pair = FALSE, local = FALSE,
    limit = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
\item{one_per_pair}{Give one set for each pair, not every minimal one. \code{TRUE} or \code{FALSE}.}
\item{local}{Give one statement for each node, about those before it. \code{TRUE} or \code{FALSE}.}
\item{limit}{List at most this many, or 0 for all; 100000 by default. A whole number.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html.}
