% Written by r/write-jobs from the table of jobs.
\name{check_files}
\alias{check_files}
\title{Judge each step of a derivation that a person or another tool wrote}
\description{Judge each step of a derivation that a person or another tool wrote. An argument that is \code{NULL} keeps its default.
}
\usage{
check_files(files, proofs = NULL, feedback = NULL, query = NULL, latent = NULL,
    macros = NULL, lines = NULL, budget = NULL, explain = FALSE, hint = FALSE,
    letters = FALSE, letter = NULL)
}
\arguments{
\item{files}{Query files with proof blocks, documents that state their graphs, or one query file and then documents or folders. Paths.}
\item{proofs}{Check this document: text, LaTeX, Markdown, a notebook or a web page. Paths.}
\item{feedback}{Write a marked copy of each file here; HTML unless the format is LaTeX or Markdown. A path.}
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
