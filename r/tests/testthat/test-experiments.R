test_that("a row of a batch can be run again", {
  runs <- life_batch(list(c(6, 9), 8), density = c(0.3, 0.5), rule = c("Life", "HighLife"), replicates = 3, seed = 1)
  expect_s3_class(runs, "data.frame")
  expect_identical(c(nrow(runs), nrow(summary(runs))), c(24L, 8L))
  expect_identical(c(runs$height[1], runs$width[1]), c(6, 9))
  for (row in split(runs, seq_len(nrow(runs)))) {
    report <- life_settle(life_random(c(row$height, row$width), row$density, seed = row$seed, rule = row$rule))
    expect_identical(c(report$outcome$since, report$start$population), c(row$lifespan, row$first_population))
  }
  expect_identical(class(runs[1:2, ]), "data.frame")
  expect_error(plot(rbind(runs, runs)), "changed")
})

test_that("a run that is cut short has no lifespan, and has its series", {
  runs <- life_batch(30, 0.4, replicates = 2, limit = 5, series = TRUE, seed = 1)
  expect_identical(list(runs$censored, runs$lifespan), list(c(TRUE, TRUE), c(NA_real_, NA_real_)))
  series <- attr(runs, "report")$series
  history <- life_history(life_random(30, 0.4, seed = runs$seed[2]), 5)
  expect_equal(series$population[series$run == 2], apply(history, 3, sum))
  expect_error(life_batch(density = numeric()), "empty")
})

test_that("a census is a table with a gallery", {
  objects <- life_census(50, seed = 1)
  expect_identical(objects$name[objects$apgcode == "xs4_33"], "block")
  expect_identical(objects$per_soup, objects$count / 50)
  file <- tempfile(fileext = ".png")
  plot(objects, file)
  expect_identical(readBin(file, "raw", 4)[2:4], charToRaw("PNG"))
})

test_that("a function is marked, and its mistake is explained", {
  expect_true(life_check(judged)$passes)
  expect_true(life_check(counted, answer = "counts")$passes)
  expect_true(life_check(function(m) judged(m, wraps = FALSE), edges = "dead", size = c(7, 10))$passes)
  mark <- life_check(function(m) judged(m, survive = 3))
  expect_identical(mark[c("passes", "behaves_as")], list(passes = FALSE, behaves_as = "B3/S3"))
  expect_output(print(mark), "2 neighbours")
  expect_false(life_check(function(m) t(judged(m)))$passes)
})

test_that("a function that fails, hangs or gives no grid is told so", {
  expect_match(life_check(function(m) stop("my own words"))$text, "crashed.*my own words")
  expect_identical(life_check(function(m) repeat m <- m, time_limit = 0.2)$verdict, "stopped")
  for (odd in list(NULL, "text", 1:3, matrix(NA, 12, 12))) {
    expect_identical(life_check(function(m) odd)$verdict, "unreadable")
  }
})

test_that("an answer is marked", {
  m <- soup(6, 9)
  expect_true(life_check(judged(judged(m)), m, generations = 2)$passes)
  wrong <- judged(m)
  wrong[2, 7] <- 1 - wrong[2, 7]
  expect_identical(unlist(life_check(wrong, m)$first_wrong[c("row", "column")]), c(row = 2, column = 7))
})

test_that("functions are timed under their names", {
  times <- life_bench(judged, native = life_step, size = c(8, 12), replicates = 3, seed = 1)
  expect_identical(c(table(times$method)), c(auto = 6L, judged = 6L, native = 6L))
  expect_identical(nrow(summary(times)), 6L)
  expect_output(print(times), "Welch")
  expect_error(life_bench(function(m) m, replicates = 2), "life_check")
})

test_that("a start is marked at its own place and generation", {
  for (start in list(life_step("triangular-glider", 2), life_step("strobe-glider", 1))) {
    expect_true(life_check(life_step(start), start)$passes)
  }
  expect_match(life_check(function(m) m * 0 + 0.5)$text, "at row 1, column 1 is 0.5")
})

test_that("an edited table has no stale summary", {
  runs <- life_batch(replicates = 5, seed = 1)
  runs$extra <- 1
  expect_s3_class(summary(runs), "data.frame")
  runs$lifespan[1] <- NA
  expect_s3_class(summary(runs), "table")
})
