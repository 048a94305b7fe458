# Files, and what a pattern is or becomes.

life_read <- function(file, ...) as_grid(native("read", list(cells = expanded(file), ...)))

life_write <- function(m, file = NULL, ...) {
  text <- native("write", c(grid_arguments(m), list(file = expanded(file), ...)))
  if (is.null(file)) text else invisible(file)
}

life_patterns <- function(query = "") native("patterns", list(query = query))

life_run <- function(m, generations = NULL, ...) run_report("run", m, list(generations = generations, ...))

life_settle <- function(m, limit = 1e5, ...) run_report("settle", m, list(limit = limit, ...))

life_identify <- function(m, ...) as_report(native("identify", c(grid_arguments(m), list(...))))

run_report <- function(name, m, options) {
  report <- native(name, seeded(c(grid_arguments(m), options)))
  report["last"] <- list(as_grid(report$last))
  as_report(report)
}

as_report <- function(report) structure(report, class = "life_report")

print.life_report <- function(x, ...) {
  cat(trimws(x$text, "right"), "\n", sep = "")
  invisible(x)
}
