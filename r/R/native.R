# Calling the compiled library. It does long work in a thread of its own, and R waits for that in a loop here, so an
# interrupt or an error in a user's function is an ordinary R condition.

native <- function(name, arguments, functions = list(), time_limit = Inf) {
  finish(.Call(c_call, name, lapply(arguments, plain)), functions, time_limit)
}

# The arguments that describe the grid `m`.
grid_arguments <- function(m) {
  if (is.null(m)) stop("the grid is NULL", call. = FALSE)
  list(cells = if (is.character(m) && length(m) == 1) expanded(m) else m, info = attr(m, "life"))
}

expanded <- function(path) if (is.character(path)) path.expand(path) else path

# A value in the types that the library takes.
plain <- function(value) {
  if (is.data.frame(value) || isS4(value)) value <- as.matrix(value)
  if (is.factor(value)) value <- as.character(value)
  if (is.list(value)) return(lapply(value, plain))
  if (is.character(value)) {
    value <- enc2utf8(value)
    if (!all(validUTF8(value))) stop("a string is not valid in its encoding", call. = FALSE)
  }
  value
}

# The value of a reply, once its work is done.
finish <- function(reply, functions = list(), time_limit = Inf) {
  if (!is.list(reply)) return(reply)
  job <- list(job = reply[["job"]])
  if (!is.null(job$job)) on.exit(.Call(c_call, "cancel", job))
  while (!is.null(reply[["job"]])) {
    # Here R notices an interrupt.
    Sys.sleep(0)
    method <- reply[["method"]]
    answer <- if (!is.null(method)) run_function(functions[[method]], reply$cells, reply$generations, time_limit)
    reply <- .Call(c_call, "wait", c(job, answer))
  }
  if (!is.null(reply[["error"]])) {
    stop(errorCondition(reply$error, class = c(paste0("lifelab_", reply$kind, "_error"), "lifelab_error")))
  }
  for (message in reply$warnings) warning(warningCondition(message, class = "lifelab_warning"))
  reply$value
}

# Runs a user's function for so many generations, and gives its answer and its time, or why there is no answer.
run_function <- function(step, cells, generations, time_limit) {
  began <- as.numeric(Sys.time())
  answer <- tryCatch(
    {
      setTimeLimit(elapsed = time_limit, transient = TRUE)
      first <- unclass(Sys.time())
      for (generation in seq_len(generations)) cells <- step(cells)
      seconds <- unclass(Sys.time()) - first
      list(cells = plain(cells), seconds = seconds)
    },
    error = function(error) list(crashed = plain(paste("It stopped with an error:", conditionMessage(error)))),
    finally = setTimeLimit(transient = TRUE)
  )
  if (as.numeric(Sys.time()) - began < time_limit) return(answer)
  list(stopped = sprintf("It had not ended after the time limit of %g s.", time_limit))
}

# A seed from R's own generator, so that set.seed() makes a result repeatable.
new_seed <- function() sample.int(1e9, 1)

# `arguments`, with a seed if they leave something to chance.
seeded <- function(arguments) {
  has_chance <- any(c("noise", "update_chance") %in% names(arguments))
  rule <- c(arguments[["rule"]], arguments[["info"]][["rule"]], "")[1]
  if (has_chance && is.null(arguments[["seed"]]) && !grepl("~seed", rule)) arguments$seed <- new_seed()
  arguments
}
