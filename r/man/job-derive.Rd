% Written by r/write-jobs from the table of jobs.
\name{derive}
\alias{derive}
\title{Say whether each query is identifiable, and prove it}
\description{Say whether each query is identifiable, and prove it. An argument that is \code{NULL} keeps its default.
}
\usage{
derive(graph, query = NULL, latent = NULL, budget = NULL, use = NULL, avoid = NULL,
    alternatives = NULL, remedies = FALSE, witness = FALSE, letters = FALSE,
    letter = NULL, verdict = FALSE, fragile = FALSE, threads = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
\item{budget}{How far to search for a short proof; 20000 by default. A whole number.}
\item{use}{Find a formula that uses these variables. Strings.}
\item{avoid}{Find a formula without these variables. Strings.}
\item{alternatives}{Look for up to N other formulas. A whole number.}
\item{remedies}{List what would make it identifiable, on large graphs too. \code{TRUE} or \code{FALSE}.}
\item{witness}{For a "no", show two models that agree on the data and differ on the query. \code{TRUE} or \code{FALSE}.}
\item{letters}{Call each variable by a letter, as a paper does. \code{TRUE} or \code{FALSE}.}
\item{letter}{Call each by a letter, and this variable by this one. Strings: \code{NAME=A}.}
\item{verdict}{Say only whether it is identifiable, which is much faster. \code{TRUE} or \code{FALSE}.}
\item{fragile}{List the absent arrows and hidden causes on which the formula rests. \code{TRUE} or \code{FALSE}.}
\item{threads}{How many cores to use, if not all; no result depends on it. A whole number.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html, proof.}
