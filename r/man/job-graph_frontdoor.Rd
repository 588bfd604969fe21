% Written by r/write-jobs from the table of jobs.
\name{graph_frontdoor}
\alias{graph_frontdoor}
\title{Find or test front-door sets}
\description{Find or test front-door sets. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_frontdoor(graph, query = NULL, latent = NULL, exposure = NULL, outcome = NULL,
    include = NULL, exclude = NULL, limit = NULL, all = FALSE, check = NULL)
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
\item{all}{List every set, not just a minimal one. \code{TRUE} or \code{FALSE}.}
\item{check}{Test this set, and say why it fails. A string.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html.}
