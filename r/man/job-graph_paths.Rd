% Written by r/write-jobs from the table of jobs.
\name{graph_paths}
\alias{graph_paths}
\title{List the paths from treatment to outcome, open or blocked}
\description{List the paths from treatment to outcome, open or blocked. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_paths(graph, query = NULL, latent = NULL, exposure = NULL, outcome = NULL,
    limit = NULL, given = NULL, open = FALSE)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
\item{exposure}{The treatments, in place of the file's query. Strings.}
\item{outcome}{The outcomes, in place of the file's query. Strings.}
\item{limit}{List at most this many, or 0 for all; 100 by default. A whole number.}
\item{given}{Condition on these, besides the adjusted and selected nodes. Strings.}
\item{open}{Leave out the blocked paths. \code{TRUE} or \code{FALSE}.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html.}
