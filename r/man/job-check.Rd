% Written by r/write-jobs from the table of jobs.
\name{check}
\alias{check}
\title{Judge each step of a proof or a whole document, or else of the file's proof blocks}
\description{Judge each step of a proof or a whole document, or else of the file's proof blocks. An argument that is \code{NULL} keeps its default.
}
\usage{
check(graph, proof = NULL, query = NULL, latent = NULL, macros = NULL, lines = NULL,
    budget = NULL, explain = FALSE, hint = FALSE, letters = FALSE, letter = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{proof}{A document to check in place of the file's proof blocks. \link[=docalc-input]{Text or a path}.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
\item{macros}{Take LaTeX macros from this file too. Paths.}
\item{lines}{Judge only the steps whose = is on these lines. A first and a last line.}
\item{budget}{How hard to try each step; 4000000 by default. A whole number.}
\item{explain}{Show the kernel's inferences behind each step. \code{TRUE} or \code{FALSE}.}
\item{hint}{For a proof that stops short, give a next step. \code{TRUE} or \code{FALSE}.}
\item{letters}{Call each variable by a letter, as a paper does. \code{TRUE} or \code{FALSE}.}
\item{letter}{Call each by a letter, and this variable by this one. Strings: \code{NAME=A}.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html, csv.}
