# Making and stepping grids.

life_step <- function(m, generations = 1, rule = "B3/S23", edges = "wrap", ...) {
  # A whole call on a plain matrix takes a few microseconds, so it skips all that it can.
  if (is.matrix(m) && ...length() == 0) {
    later <- .Call(c_call, "step", list(
      cells = m, generations = generations, rule = if (!missing(rule)) rule, edges = if (!missing(edges)) edges,
      info = attr(m, "life")
    ))
    if (is.list(later)) later <- finish(later)
  } else {
    setting <- list(generations = generations, rule = if (!missing(rule)) rule, edges = if (!missing(edges)) edges)
    later <- native("step", seeded(c(grid_arguments(m), setting, list(...))))
  }
  if (is.list(later)) later <- as_grid(later)
  if (is.null(dimnames(m))) later else named_like(later, m)
}

life_neighbours <- function(m, ...) named_like(native("neighbours", c(grid_arguments(m), list(...))), m)

life_masks <- function(m, ...) lapply(native("masks", c(grid_arguments(m), list(...))), named_like, m)

life_random <- function(size = 12, density = NULL, count = NULL, seed = NULL, ...) {
  if (is.null(seed)) seed <- new_seed()
  as_grid(native("random", list(size = size, density = density, count = count, seed = seed, ...)))
}

life_history <- function(m, generations = 50, every = 1, ...) {
  native("history", seeded(c(grid_arguments(m), list(generations = generations, every = every, ...))))
}

# A matrix that carries all that the library says of it.
as_grid <- function(grid) {
  if (is.null(grid)) return(NULL)
  cells <- grid$cells
  attr(cells, "life") <- grid$info
  class(cells) <- c("life_grid", class(cells))
  cells
}

# Rows and columns keep their names, unless the pattern may have moved on the plane.
named_like <- function(result, m) {
  if (identical(dim(result), dim(m)) && is.null(attr(result, "life")$position)) dimnames(result) <- dimnames(m)
  result
}

as.matrix.life_grid <- function(x, ...) {
  attr(x, "life") <- NULL
  unclass(x)
}

print.life_grid <- function(x, ...) {
  info <- attr(x, "life")
  place <- if (!is.null(info$position)) sprintf("from row %s and column %s", info$position[1], info$position[2])
  facts <- c(
    info$name, paste("rule", sub("\n.*", "", info$rule)), if (!is.null(info$edges)) paste(info$edges, "edges"),
    paste("generation", format(info$generation, scientific = FALSE)), place
  )
  cat(encodeString(paste(facts, collapse = ", ")), "\n", sep = "")
  print(as.matrix(x), ...)
  invisible(x)
}
