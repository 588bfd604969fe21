% Written by r/write-jobs from the table of jobs.
\name{graph_instruments}
\alias{graph_instruments}
\title{Find instruments, with the sets to condition on}
\description{Find instruments, with the sets to condition on. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_instruments(graph, query = NULL, latent = NULL, exposure = NULL, outcome = NULL,
    include = NULL, exclude = NULL, limit = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
\item{exposure}{The treatments, in place of the file's query. Strings.}
\item{outcome}{The outcomes, in place of the file's query. Strings.}
\item{include}{Nodes that every set must hold. Strings.}
\item{exclude}{Nodes that no set may hold. Strings.}
\item{limit}{List at most this many, or 0 for all; 100000 by default. A whole number.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html.}
