# Experiments, and marking and timing a user's functions.

life_batch <- function(size = 12, density = NULL, count = NULL, replicates = 100, seed = NULL, ...) {
  if (is.null(seed)) seed <- new_seed()
  as_table(native(
    "batch", list(size = size, density = density, count = count, replicates = replicates, seed = seed, ...)
  ))
}

life_census <- function(soups = 10000, seed = NULL, ...) {
  as_table(native("census", list(soups = soups, seed = if (is.null(seed)) new_seed() else seed, ...)))
}

life_check <- function(work = NULL, start = NULL, time_limit = 10, ...) {
  functions <- if (is.function(work)) list(work) else list()
  marked <- if (is.function(work)) list(functions = label(substitute(work), 1)) else list(work = expanded(work))
  arguments <- c(marked, if (!is.null(start)) grid_arguments(start), list(time_limit = time_limit, ...))
  as_report(native("check", arguments, functions, time_limit))
}

life_bench <- function(..., start = NULL, replicates = 40, seed = NULL, time_limit = 10) {
  given <- list(...)
  is_function <- vapply(given, is.function, logical(1))
  labels <- as.character(Map(label, as.list(substitute(list(...)))[-1], seq_along(given)))
  labels[nzchar(names(given))] <- names(given)[nzchar(names(given))]
  if (is.null(seed) && is.null(start)) seed <- new_seed()
  arguments <- c(
    given[!is_function], if (!is.null(start)) grid_arguments(start),
    list(functions = labels[is_function], replicates = replicates, seed = seed, time_limit = time_limit)
  )
  as_table(native("bench", arguments, given[is_function], time_limit), "life_bench")
}

# What a report calls a function that was written as this expression.
label <- function(expression, number) {
  if (is.name(expression)) as.character(expression) else paste("function", number)
}

as_table <- function(result, class = NULL) {
  structure(result$table, report = result$report, columns = as.list(result$table), class = c(class, table_classes))
}

table_classes <- c("life_table", "data.frame")

# The report and its chart describe the whole table, so they do not go with a part of it.
`[.life_table` <- function(x, ...) {
  attr(x, "report") <- attr(x, "columns") <- NULL
  class(x) <- "data.frame"
  x[...]
}

# Assignments and functions such as rbind() change the values and keep the attributes.
is_whole <- function(x) identical(unclass(x)[names(attr(x, "columns"))], attr(x, "columns"))

summary.life_table <- function(object, ...) {
  summary <- attr(object, "report")[["summary"]]
  if (is_whole(object) && !is.null(summary)) summary else NextMethod()
}

print.life_bench <- function(x, ...) {
  if (is_whole(x)) cat(attr(x, "report")$text) else NextMethod()
  invisible(x)
}
