# Turns a design of the survey package into columns, and the options that name them.

is_design <- function(value) inherits(value, c("survey.design", "svyrep.design"))

with_design <- function(given, job) {
  design <- given[["data"]]
  check_design(design, job)
  clusters <- design$cluster[[1L]]
  parts <- list(
    survey_weight = 1 / as.vector(design$prob),
    cluster = if (anyDuplicated(clusters)) factor(clusters),
    strata = if (design$has.strata) factor(design$strata[[1L]])
  )
  for (option in intersect(c(names(parts), "weight"), names(given))) {
    refuse(option, " cannot be given beside a survey design, which says how the rows were drawn")
  }
  frame <- design$variables
  for (option in names(Filter(Negate(is.null), parts))) {
    given[[option]] <- utils::tail(make.unique(c(names(frame), paste0("design_", option))), 1L)
    frame[[given[[option]]]] <- parts[[option]]
  }
  given[["data"]] <- frame
  given
}

# Later stages need no word: without a finite population, survey takes its variance from the first stage too.
check_design <- function(design, job) {
  if (!"survey_weight" %in% names(job$parameters)) {
    refuse(job$name, " cannot honour a survey design", help = "To leave the design aside, pass its $variables.")
  }
  if (inherits(design, "svyrep.design")) {
    refuse("docalc cannot use replicate weights", help = "Pass the design with its strata and clusters.")
  }
  if (!identical(class(design), c("survey.design2", "survey.design"))) {
    refuse("docalc cannot use a design of the class ", class(design)[[1L]],
           help = "It takes those of svydesign() that have one phase and their data in memory.")
  }
  if (!is.null(design$fpc$popsize) || isTRUE(design$pps)) {
    caution("the design's finite population correction is not applied: clusters count as drawn with replacement")
  }
  if (!is.null(design$postStrata)) {
    caution("the design's calibrated weights are used, but the standard errors treat them as sampling weights")
  }
  clusters_left <- tapply(design$cluster[[1L]], design$strata[[1L]], function(ids) length(unique(ids)))
  if (any(clusters_left[as.character(design$strata[[1L]])] < design$fpc$sampsize[, 1L])) {
    caution("the design is a subset that has lost sampling units, and the standard errors count only those left. ",
            "Pass the whole design, and put the condition in the query, as in ATE(X, Y | Age >= 50)")
  }
}
