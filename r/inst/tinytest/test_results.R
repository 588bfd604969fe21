source("setup.R", local = TRUE)

proof <- derive(front_door, "P(Y | do(X))")
expect_stdout(print(proof), "rule 2")
expect_equal(paste0(capture.output(summary(proof)), "\n", collapse = ""), format(proof, brief = TRUE))
expect_null(proof$form)
expect_true("formula" %in% utils::.DollarNames(proof, "^f"))
expect_true(grepl("\\documentclass", format(proof, "latex"), fixed = TRUE))
expect_error(format(proof, "latex", colour = TRUE), "takes no colour")
file <- tempfile(fileext = ".md")
write_result(proof, file)
expect_equal(paste0(readLines(file), "\n", collapse = ""), format(proof, "markdown"))

two <- derive(front_door, c("P(Y | do(X))", "P(M | do(X))"))
expect_error(two$formula, "say which")
expect_equal(two[[2]]$formula, "P(M | X)")
expect_equal(as.data.frame(two)$status, rep("identified", 2))
expect_equal(as.data.frame(graph_paths(back_door, exposure = "X", outcome = "Y"))$kind, c("causal", "back-door"))
expect_equal(as.data.frame(graph_adjust(back_door, exposure = "X", outcome = "Y"))$set, "Z")
expect_equal(nrow(as.data.frame(graph_implies(back_door))), 0L)

fit <- effect(study, level = 0.9)
expect_true(fit$interval[1] < 3 && 3 < fit$interval[2])
expect_equal(confint(fit)[1, ], c("5 %" = fit$interval[1], "95 %" = fit$interval[2]))
expect_error(confint(fit, level = 0.95), "level 0.9")
expect_error(confint(proof), "no intervals")
expect_equal(coef(fit)[[fit$query]], fit$estimate)
expect_equal(as.list(tidy(fit)[1, c("term", "estimate", "std.error", "conf.low")]),
             list(term = fit$query, estimate = fit$estimate, std.error = fit$std_error, conf.low = fit$interval[1]))

table <- risk(five_rows, "P(Y=1 | do(X))")
expect_equal(as.data.frame(table)$value, c(0.4, 0.7))
expect_equal(coef(table), c("P(Y=1 | do(X)) at X=0" = 0.4, "P(Y=1 | do(X)) at X=1" = 0.7))
expect_error(table$value, "has 2 values")
range <- bounds("dag { X -> Y  X <-> Y }", "P(Y=1 | do(X=1))", data = five_rows[rep(1:5, 20), ], bootstrap = 50)
expect_equal(list(range$lower, range$upper, range$exact_lower), list(0.4, 0.8, "2/5"))
expect_equal(as.vector(confint(range)), range$bootstrap$interval)

# A result outlives its data, and its session.
kept <- effect(transform(study, Y = Y + 0), level = 0.9)
invisible(gc())
expect_equal(format(kept), format(fit))
restored <- unserialize(serialize(fit, NULL))
expect_equal(list(format(restored), confint(restored), restored$method), list(format(fit), confint(fit), "aipw"))
expect_error(format(restored, "latex", starred = TRUE), "Run the job again")

drawn <- function(result) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  grDevices::dev.control("enable")
  plot(result)
  vapply(grDevices::recordPlot()[[1]], function(step) c(step[[2]][[1]]$name, "")[[1]], "")
}
for (result in list(fit, range, table)) expect_true("C_segments" %in% drawn(result))
if (has("rsvg")) {
  for (result in list(proof, graph_draw(front_door), graph_convert(front_door))) {
    expect_true("C_raster" %in% drawn(result))
  }
}

if (!has("rmarkdown")) exit_file("needs rmarkdown")
knitted <- function(to, result) {
  knitr::opts_knit$set(rmarkdown.pandoc.to = to)
  on.exit(knitr::opts_knit$set(rmarkdown.pandoc.to = NULL))
  knitr::knit_print(result)
}
expect_match(knitted("html", proof), "<math")
expect_match(knitted("latex", proof), "tikzpicture")
expect_match(knitted("docx", proof), "$$", fixed = TRUE)
expect_match(knitted("html", graph_draw(front_door)), "<svg")
expect_true(nchar(knitted("html", summary(restored))) < nchar(knitted("html", fit)))
