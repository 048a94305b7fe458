# life_step beside the best plain R step that was found, on a torus at 40%.
#
# Usage: Rscript r_step.R REPEATS SIDE GENERATIONS TYPE, where the type is logical, integer or double.
# Prints the seconds that a call takes in plain R, and in lifelab.

library(lifelab)
given <- commandArgs(trailingOnly = TRUE)
repeats <- as.integer(given[1])
side <- as.integer(given[2])
generations <- as.integer(given[3])

before <- c(side, seq_len(side - 1))
after <- c(seq_len(side - 1) + 1L, 1L)

# The sums are separable, so four shifted copies do the work of eight. The result is logical, whatever `m` is.
step <- function(m) {
  threes <- m + m[before, ] + m[after, ]
  nines <- threes + threes[, before] + threes[, after]
  nines == 3L | nines - m == 3L
}

run <- function(m, generations) {
  for (generation in seq_len(generations)) m <- step(m)
  m
}

set.seed(side)
cells <- matrix(stats::runif(side^2) < 0.4, side)
storage.mode(cells) <- given[4]
# R's time does not depend on the cells, so on large grids it is scaled up from fewer generations.
timed <- min(generations, max(3, 2^24 %/% side^2))
stopifnot(all(run(cells, timed) == life_step(cells, timed)))

# A single step gives the type that it is given, as life_step does.
plain <- if (generations > 1) {
  function() run(cells, timed)
} else {
  switch(given[4], logical = function() step(cells), integer = function() +step(cells), function() 1 * step(cells))
}
calls <- list(plain, function() life_step(cells, generations))
seconds <- function(call, number) {
  began <- unclass(Sys.time())
  for (turn in seq_len(number)) call()
  (unclass(Sys.time()) - began) / number
}
# They take turns, which are long enough to include their share of collecting garbage.
numbers <- vapply(calls, function(call) ceiling(0.1 / min(seconds(call, 1), seconds(call, 1) + 1e-6)), 0)
best <- apply(replicate(repeats, mapply(seconds, calls, numbers)), 1, min)
cat(best[1] * generations / timed, best[2], "\n")
