# The R side of r_calls.py. It takes the words that python_calls_bench takes, and prints the same lines.

words <- commandArgs(trailingOnly = TRUE)

# R's clock counts milliseconds, so this is the mean of many calls, enough to include the collection of their garbage.
time_job <- function(path, job) {
  text <- paste(readLines(path), collapse = "\n")
  batch <- function(calls) sum(system.time(for (call in seq_len(calls)) job(text), gcFirst = FALSE)[1:2]) / calls
  job(text) # The first call loads the package.
  calls <- ceiling(0.15 / max(batch(3L), 1e-4))
  cat(batch(calls), "\n")
}

if (words[[1L]] == "derive") {
  for (path in words[-1L]) time_job(path, docalc::derive)
} else {
  data <- read.csv(words[[3L]], colClasses = "numeric")
  time_job(words[[2L]], switch(words[[1L]],
    eval = function(text) docalc::eval(text, data = data),
    estimate = function(text) docalc::estimate(text, data = data, method = "aipw")
  ))
}
