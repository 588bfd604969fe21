library(tinytest)
test_package("docalc")
