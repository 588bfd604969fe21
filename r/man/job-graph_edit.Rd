% Written by r/write-jobs from the table of jobs.
\name{graph_edit}
\alias{graph_edit}
\title{Change a file's graph, and keep its remarks and other statements}
\description{Change a file's graph, and keep its remarks and other statements. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_edit(graph, changes)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
\item{changes}{A list of changes, in JSON. A string.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json.}
