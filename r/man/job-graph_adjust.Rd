% Written by r/write-jobs from the table of jobs.
\name{graph_adjust}
\alias{graph_adjust}
\title{Find or test adjustment sets}
\description{Find or test adjustment sets. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_adjust(graph, query = NULL, latent = NULL, exposure = NULL, outcome = NULL,
    include = NULL, exclude = NULL, limit = NULL, minimal = FALSE, canonical = FALSE,
    smallest = FALSE, optimal = FALSE, check = NULL, direct = FALSE)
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
\item{minimal}{List all sets of which no node can be spared; the default. \code{TRUE} or \code{FALSE}.}
\item{canonical}{Give all ancestors that may be adjusted for. \code{TRUE} or \code{FALSE}.}
\item{smallest}{Give a set with the fewest nodes. \code{TRUE} or \code{FALSE}.}
\item{optimal}{Give the set that makes estimates most precise. \code{TRUE} or \code{FALSE}.}
\item{check}{Test this set, and say why it fails; \{\} is the empty set. A string.}
\item{direct}{Ask about the direct effect, not the total one. \code{TRUE} or \code{FALSE}.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html.}
