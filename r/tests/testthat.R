library(testthat)
library(lifelab)

test_check("lifelab")
