% Written by r/write-jobs from the table of jobs.
\name{exercise}
\alias{exercise}
\title{Set a problem to practise on, give hints, and mark an answer}
\description{Set a problem to practise on, give hints, and mark an answer. An argument that is \code{NULL} keeps its default.
}
\usage{
exercise(topic = NULL, difficulty = NULL, seed = NULL, student = NULL, hints = NULL,
    answer = NULL, solution = FALSE)
}
\arguments{
\item{topic}{What to practise; identification by default. A string: \code{separation|rules|backdoor|frontdoor|identification|unidentifiable|counterfactual}.}
\item{difficulty}{1, 2 or 3; 1 by default. A whole number.}
\item{seed}{The same seed gives the same problem; 1 by default. A whole number.}
\item{student}{Draw a problem for this student. Strings.}
\item{hints}{Give up to N hints. A whole number.}
\item{answer}{Mark this: yes, no, a set, none, a formula, a derivation, or not identifiable. A string.}
\item{solution}{Give the worked solution. \code{TRUE} or \code{FALSE}.}
}
\value{A \link[=docalc-results]{result}, with the formats text, json, latex, markdown, html.}
