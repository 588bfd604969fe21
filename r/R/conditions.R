# Errors and warnings, as conditions with classes.

signal_error <- function(kind, parts) {
  stop(structure(c(parts, list(call = NULL)), class = c(paste0("docalc_", kind), "docalc_error", "error", "condition")))
}

# Passes on what the engine gave, unless that is a failure.
checked <- function(value) {
  if (!inherits(value, "failure")) {
    return(value)
  }
  signal_error(value$kind, lapply(unclass(value)[-1], printable))
}

# A file's name need not be UTF-8.
printable <- function(part) if (is.character(part)) iconv(part, "UTF-8", "UTF-8", sub = "byte") else part

refuse <- function(..., help = "") {
  cause <- paste0(...)
  signal_error("input_error", list(message = paste0(cause, if (nzchar(help)) "\n  ", help), cause = cause, help = help))
}

caution <- function(...) warning(warningCondition(paste0(...), class = "docalc_warning"))

need_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) refuse(purpose, " needs the package ", package)
}
