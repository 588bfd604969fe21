% Written by r/write-jobs from the table of jobs.
\name{simulate}
\alias{simulate}
\title{Draw rows from a model, as CSV}
\description{Draw rows from a model, as CSV. An argument that is \code{NULL} keeps its default.
Call it as \code{docalc::simulate}, since R has a function of this name.
}
\usage{
simulate(graph, rows = NULL, latent = NULL, model = NULL, seed = NULL, do = NULL,
    show_latent = FALSE)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{rows}{How many rows to draw; 1000 by default. A whole number.}
\item{latent}{Treat these nodes as hidden. Strings.}
\item{model}{Take the model from this query file or BIF file. \link[=docalc-input]{Text or a path}.}
\item{seed}{The same seed draws the same units; 1 by default. A whole number.}
\item{do}{Set a variable to a value, by a rule (X := Z > 0) or at random (X ~ bernoulli(0.3)). Strings: \code{X=1}.}
\item{show_latent}{Write the hidden variables too. \code{TRUE} or \code{FALSE}.}
}
\value{A data frame.}
