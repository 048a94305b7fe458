test_that("a step is that of plain R, on any shape and type", {
  for (shape in list(c(3, 3), c(7, 12), c(70, 33), c(130, 130))) {
    for (type in c("double", "integer", "logical")) {
      m <- soup(shape[1], shape[2])
      storage.mode(m) <- type
      expect_identical(life_step(m), judged(m))
      expect_identical(life_step(m, edges = "dead"), judged(m, wraps = FALSE))
      expect_identical(life_step(m, 2, "HighLife"), judged(judged(m, c(3, 6)), c(3, 6)))
      expect_identical(life_step(m, 0), m)
    }
  }
})

test_that("a rule that is not its own transpose sees rows as rows", {
  m <- soup(9, 14)
  beside <- data.frame(row = c(0, 0, -1), column = c(-1, 1, 1))
  expected <- judged(m, 1, 1:2, neighbours = beside)
  later <- life_step(m, neighbourhood = "..o\no+o\n...", birth = 1, survive = 1:2)
  expect_identical(as.matrix(later), expected)
  expect_identical(life_step(m, rule = attr(later, "life")$rule), expected)
})

test_that("a stack is stepped grid by grid, and names are kept", {
  stack <- array(c(soup(5, 8, 1), soup(5, 8, 2)), c(5, 8, 2))
  expect_identical(life_step(stack)[, , 2], judged(stack[, , 2]))
  named <- matrix(0, 3, 3, dimnames = list(letters[1:3], LETTERS[1:3]))
  expect_identical(life_step(named), named)
  expect_identical(unname(life_step(as.data.frame(soup(4, 4)))), judged(soup(4, 4)))
})

test_that("what is no state is an error that names its place", {
  for (value in list(NA, NaN, 2, -1, 0.5, Inf, 256)) {
    m <- soup(4, 6)
    m[3, 5] <- value
    for (call in list(life_step, life_neighbours, life_settle, life_history, life_write)) {
      expect_error(call(m), "at row 3, column 5 is no state", class = "lifelab_input_error")
    }
    expect_error(life_step(m, 0), "row 3, column 5")
  }
  expect_error(life_step(matrix(c(TRUE, NA), 2, 2)), "missing value at row 2, column 1")
  for (odd in list(1:4, matrix("1", 2, 2), matrix(1i, 2, 2), sum, list(1))) {
    expect_error(life_step(odd), "matrix of numbers")
  }
  expect_error(life_step(matrix(0, 0, 3)), class = "lifelab_error")
  for (steps in list(-1, 1.5, NA, 1:2, "many", 3^40)) expect_error(life_step(glider, steps), "generations")
  expect_error(life_step(glider, edge = "dead", colour = 1), 'no option called "colour"')
  expect_error(life_step(glider, edges = "round"), "possible values")
  expect_error(life_step(glider, rule = NA_character_), "rule must be one string")
})

test_that("a logical grid widens for a rule with more states", {
  later <- life_step(glider == 1, rule = "Brian's Brain", edges = "dead")
  expect_identical(later == 2, glider == 1)
})

test_that("on the plane a matrix follows its cells, and says where they are", {
  later <- life_step(glider, 4e9, edges = "infinite")
  expect_identical(as.matrix(later), glider)
  expect_identical(attr(later, "life")$position, c(1e9 + 1, 1e9 + 1))
  far <- life_step(later, 2^72)
  expect_identical(attr(far, "life")$position, rep("1180591620718411303425", 2))
  expect_identical(attr(life_step(far, 4), "life")$position, rep("1180591620718411303426", 2))
  expect_identical(dim(life_step("diehard", 130)), c(0L, 0L))
  expect_identical(dim(life_step(life_step("diehard", 130))), c(0L, 0L))
  expect_error(life_step("gosper-glider-gun", 1e12), "life_run", class = "lifelab_memory_error")
})

test_that("a life_grid keeps its rule, its edges and its generation", {
  m <- life_random(c(9, 13), density = 0.4, seed = 1, rule = "HighLife", edges = "dead")
  later <- life_step(life_step(m))
  plain <- as.matrix(m)
  expect_identical(as.matrix(later), judged(judged(plain, c(3, 6), wraps = FALSE), c(3, 6), wraps = FALSE))
  expect_output(print(later), "rule B36/S23, dead edges, generation 2")
  expect_identical(as.matrix(life_step(m, rule = "Life", edges = "wrap")), judged(plain))
})

test_that("chance goes on from one call to the next", {
  m <- soup(20, 30)
  expect_identical(life_step(life_step(m, 3, noise = 0.1, seed = 5), 4), life_step(m, 7, noise = 0.1, seed = 5))
  twice <- lapply(1:2, function(turn) {
    set.seed(1)
    life_step(m, 5, update_chance = 0.5)
  })
  expect_identical(twice[[1]], twice[[2]])
})

test_that("counts, masks and history agree with plain R", {
  m <- soup(8, 11)
  expect_equal(life_neighbours(m), counted(m))
  expect_equal(life_neighbours(m, edges = "infinite"), counted(m, FALSE))
  later <- judged(m)
  expect_identical(life_masks(m), list(births = later > m, deaths = later < m, survivals = later & m))
  expect_identical(life_history(m, 4, every = 2), array(c(m, life_step(m, 2), life_step(m, 4)), c(8, 11, 3)))
})

test_that("a random grid has its size and its count, and follows set.seed", {
  expect_identical(c(dim(life_random()), sum(life_random())), c(12L, 12L, 50L))
  expect_identical(dim(life_random(c(3, 40), count = 7)), c(3L, 40L))
  expect_identical(life_random(density = 0.1 + 0.2, seed = 1), life_random(density = "30%", seed = 1))
  set.seed(3)
  first <- life_random()
  expect_false(identical(life_random(), first))
  set.seed(3)
  expect_identical(life_random(), first)
  expect_error(life_random(density = 30), "from 0 to 1")
  expect_error(life_random(density = 0.3, count = 3), "either")
})

test_that("a long call can be interrupted, and the next one works", {
  m <- soup(1024, 1024)
  calls <- list(
    function() life_step(m, 1e15, "B2/S"), function() life_census(1e12), function() life_batch(200, 0.4, NULL, 1e5)
  )
  for (call in calls) {
    # R notices its limit on time wherever it would notice Ctrl-C.
    limited <- function() {
      setTimeLimit(elapsed = 0.3, transient = TRUE)
      on.exit(setTimeLimit(transient = TRUE))
      call()
    }
    expect_error(limited(), "time limit")
  }
  expect_identical(life_step(m), judged(m))
})

test_that("a grid's generation and position count on a finite grid too", {
  m <- suppressWarnings(life_random(8, density = 0.4, seed = 1, rule = "B013/S23", edges = "dead"))
  expect_identical(suppressWarnings(life_step(life_step(m))), suppressWarnings(life_step(m, 2)))
  expect_error(life_step(life_step("triangular-glider", 2), edges = "dead"), "point the other way")
})

test_that("what could be misread is refused", {
  expect_error(life_step(glider, birth = 2, survive = c()), "survive is empty")
  expect_error(life_plot(glider, generation = 10), 'no option called "generation"')
  expect_error(life_masks(life_step(soup(8, 8), noise = 0.3)), "without chance")
  expect_error(life_step(array(0, c(4, 4, 2)), noise = 0.1), "stack")
  expect_identical(sum(life_history(life_step("diehard", 130), 2)), 0L)
})
