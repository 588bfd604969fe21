front_door <- "dag { X -> M -> Y  X <-> Y }"
back_door <- "dag { Z -> X -> Y  Z -> Y }"
five_rows <- data.frame(Z = c(0, 0, 0, 1, 1), X = c(0, 1, 1, 0, 1), Y = c(0, 0, 1, 1, 1))

set.seed(1)
study <- data.frame(Z = rnorm(600), school = rep(1:60, each = 10), region = rep(1:3, each = 200), w = runif(600, 1, 3))
study$X <- rbinom(600, 1, plogis(study$Z))
study$Y <- 3 * study$X + 2 * study$Z + rnorm(60)[study$school] + rnorm(600)

effect <- function(data, ...) estimate(back_door, "ATE(X, Y)", data = data, method = "aipw", ...)
risk <- function(data, query = "P(Y=1 | do(X=1))", ...) docalc::eval(back_door, query, data = data, ...)
has <- function(package) requireNamespace(package, quietly = TRUE)
