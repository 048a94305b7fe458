test_that("runs are reported", {
  expect_output(print(life_settle("diehard")), "Died out at generation 130.", fixed = TRUE)
  report <- life_settle(life_random(seed = 2))
  expect_identical(report$outcome[c("kind", "since", "period")], list(kind = "periodic", since = 23, period = 2))
  expect_identical(life_step(report$last, 2)[, ], report$last[, ])
  expect_identical(life_settle("r-pentomino", limit = 50)$outcome$kind, "running")
  objects <- life_settle("r-pentomino")$objects
  expect_identical(objects$count[objects$apgcode == "xs4_33"], 8)
  gun <- life_run("gosper-glider-gun", "3e30")
  expect_identical(gun$population, paste0("5", strrep("0", 27), "36"))
  expect_null(gun$last)
})

test_that("a pattern is identified", {
  found <- life_identify(glider, edges = "infinite")
  expect_identical(found[c("name", "period", "dx", "dy")], list(name = "glider", period = 4, dx = 1, dy = 1))
})

test_that("a file comes back with its cells, its place and its notes", {
  text <- "#CXRLE Pos=-7,20 Gen=5\n#N Caf\u00e9\n#C one\n#C two\nx = 3, y = 2, rule = B36/S23\n3o$o!\n"
  m <- life_read(text)
  expect_identical(as.matrix(m), matrix(c(1L, 1L, 1L, 0L, 1L, 0L), 2))
  expect_identical(attr(m, "life")[c("position", "name")], list(position = c(21, -6), name = "Caf\u00e9"))
  expect_identical(life_write(m), text)
  file <- tempfile("two words", fileext = ".rle")
  life_write(m, file)
  expect_identical(life_read(file), m)
  writeLines(c("My own notes", "x = 2, y = 1", "2o!"), file)
  expect_error(life_write(glider, file), "overwrite = TRUE")
  expect_identical(readLines(file)[1], "My own notes")
})

test_that("every kind of grid comes back from its matrix", {
  for (rule in c(paste0("B3/S23:", c("T6,5", "T6+2,5", "K6*,5", "P6,0")), "B03/S23:T6,5", "B2/S34H", "B4/S456L")) {
    text <- life_write(sprintf("#CXRLE Pos=-1,-2 Gen=1\nx = 3, y = 3, rule = %s\nbo$2bo$3o!", rule))
    expect_identical(life_write(life_read(text)), text)
    expect_identical(life_write(life_step(life_read(text), 3)), life_write(life_step(text, 3)))
  }
})

test_that("a table that R wrote is read", {
  file <- tempfile(fileext = ".csv")
  utils::write.csv(soup(5, 9), file)
  expect_equal(as.matrix(life_read(file)), soup(5, 9))
  expect_warning(life_write(soup(5, 9), file, overwrite = TRUE), class = "lifelab_warning")
})

test_that("the built-in patterns are listed, and a wrong name gets a hint", {
  expect_true("gosper-glider-gun" %in% life_patterns("gun")$name)
  expect_identical(nrow(life_patterns("no such words")), 0L)
  expect_error(life_read("glidder"), "did you mean glider? life_patterns()", fixed = TRUE)
})

test_that("pictures are drawn and saved", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  plot(life_read("glider"), pixels = 60)
  expect_identical(diff(graphics::par("usr"))[1] >= 60, TRUE)
  expect_message(life_animate(matrix(c(1, 0, 0, 0), 4, 4) * diag(4), delay = 0), "Died out at generation 1")
  expect_message(life_animate("glider", 2, delay = 0))
  starts <- c(png = "\x89PNG", svg = "<svg", gif = "GIF8")
  for (ending in names(starts)) {
    file <- tempfile(fileext = paste0(".", ending))
    if (ending == "gif") life_animate(glider, 4, file) else life_plot(glider, file)
    expect_identical(readBin(file, "raw", 4), charToRaw(starts[[ending]]))
  }
  expect_error(life_plot(glider, tempfile(fileext = ".gif")), "does not end in .png or .svg")
})
