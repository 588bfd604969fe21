# Lends the columns of a data frame to the engine.

data_sets <- function(value) {
  is_set <- function(one) is.list(one) || is.character(one) && length(one) == 1L
  is_several <- is.character(value) ||
    is.list(value) && !is.object(value) && length(value) > 0L &&
      (is.null(names(value)) || all(vapply(value, is.data.frame, NA))) && all(vapply(value, is_set, NA))
  lapply(if (is_several) unname(value) else list(value), data_set)
}

data_set <- function(value) {
  if (is.character(value) && length(value) == 1L && !is.na(value)) {
    return(path.expand(value))
  }
  if (inherits(value, c("grouped_df", "rowwise_df"))) {
    refuse("the data are grouped, and docalc would give one answer for all groups",
           help = "Ungroup them. A query can name a group, as in ATE(X, Y | G).")
  }
  if (is_design(value)) refuse("a survey design cannot be one of several data sets")
  if (!is.data.frame(value) && (!is.list(value) || is.object(value) || is.null(names(value)))) {
    refuse("data are a path, a data frame, a named list of columns or a survey design, not a ", class(value)[[1L]])
  }
  columns_of(value)
}

columns_of <- function(frame) {
  if (is.data.frame(frame)) {
    refuse_totals(.row_names_info(frame, 0L))
  } else if (length(unique(lengths(frame))) > 1L) {
    refuse("the columns of the data differ in length")
  }
  columns <- lapply(unclass(frame), column)
  attr(columns, "rows") <- if (is.data.frame(frame)) .row_names_info(frame, 2L) else max(0L, lengths(frame))
  columns
}

# The engine reads the vector in place, with its levels and its value labels.
column <- function(values) {
  if (inherits(values, "haven_labelled_spss")) values <- without_user_missing(values)
  if (is.factor(values)) {
    if (!identical(Encoding(levels(values)), Encoding(enc2utf8(levels(values))))) {
      attr(values, "levels") <- enc2utf8(levels(values))
    }
  } else if (is.character(values)) {
    values <- enc2utf8(values)
  }
  values
}

without_user_missing <- function(values) {
  cells <- unclass(values)
  range <- attr(values, "na_range")
  cells[cells %in% attr(values, "na_values")] <- NA
  if (!is.null(range)) cells[which(cells >= range[[1L]] & cells <= range[[2L]])] <- NA
  cells
}

# Row names are no column, so the engine would not see a row that is marked there as the total.
refuse_totals <- function(row_names) {
  if (!is.character(row_names) || length(row_names) == 0L) {
    return()
  }
  for (name in row_names[c(1L, length(row_names))]) {
    if (checked(.Call(c_names_a_summary, name))) {
      refuse("the row ", name, " looks like a row of totals", help = "Drop it, or else remove the row names.")
    }
  }
}
