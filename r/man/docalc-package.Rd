\name{docalc-package}
\alias{docalc-package}
\alias{docalc}
\title{A Do-Calculus Engine that Proves Its Answers}
\description{
Each command of the program \command{docalc} is a function here, such as \code{\link{derive}}, \code{\link{check}} and
\code{\link{estimate}}. A verb of \command{docalc graph} has a prefix, as in \code{\link{graph_adjust}}. Each option is an
argument: what a message calls \option{--outcome-terms} is \code{outcome_terms}, and \option{--float} is \code{floating}.

Attaching the package masks none of R's own functions. So write \code{docalc::\link{eval}} and
\code{docalc::\link{simulate}} with the package's name.
}
\section{Conditions}{
An error has the class \code{docalc_error}. It is also a \code{docalc_input_error} if the input can be mended, or a
\code{docalc_undecided} if the input does not settle the question or a budget ran out. Its fields are \code{cause} and
\code{help}, and \code{file}, \code{line} and \code{column} if it has a place.

A warning of the class \code{docalc_warning} names a part of the input that is not honoured. With
\code{explain = TRUE}, each SQL statement is a message. An interrupt stops a long call.
}
\seealso{\link{docalc-input}, \link{docalc-results}, and \code{vignette("docalc")}.}
\examples{
derive("dag { X -> M -> Y  X <-> Y }", "P(Y | do(X))")

tryCatch(derive(Cancer ~ Smoking, "P(Cancer | do(Smokng))"),
         docalc_input_error = function(error) error$help)
}
