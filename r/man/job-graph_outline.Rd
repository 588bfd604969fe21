% Written by r/write-jobs from the table of jobs.
\name{graph_outline}
\alias{graph_outline}
\title{Give each node's roles and place in a picture, for an editor}
\description{Give each node's roles and place in a picture, for an editor. An argument that is \code{NULL} keeps its default.
}
\usage{
graph_outline(graph)
}
\arguments{
\item{graph}{A query file, a graph or a BIF file. \link[=docalc-input]{A graph}.}
}
\value{A \link[=docalc-results]{result}, with the formats json.}
