% Written by r/write-jobs from the table of jobs.
\name{graph_separated}
\alias{graph_separated}
\title{Test a separation, and show an open path}
\description{Test a separation, and show an open path. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_separated(graph, claim, query = NULL, latent = NULL)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{claim}{A claim such as 'A, B _||_ C | D'. A string.}
\item{query}{Ask this in place of the file's queries. Strings.}
\item{latent}{Treat these nodes as hidden. Strings.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html.}
