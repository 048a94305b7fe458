# Pictures and animations, which the library draws.

life_plot <- function(m, file = NULL, look = "light", ...) {
  options <- list(file = expanded(file), look = look, ...)
  show(native("picture", seeded(c(grid_arguments(m), options))))
  invisible(m)
}

plot.life_grid <- function(x, ...) life_plot(x, ...)

plot.life_table <- function(x, file = NULL, ...) {
  if (!is_whole(x)) stop("the chart is of the values that the table had at first, and they have changed", call. = FALSE)
  show(native("chart", list(png = attr(x, "report")$chart, file = expanded(file), ...)))
  invisible(x)
}

life_animate <- function(m, generations = 50, file = NULL, delay = 0.2, look = "dots", every = NULL, ...) {
  still <- seeded(c(grid_arguments(m), list(look = look, ...)))
  timing <- list(generations = generations, file = expanded(file), delay = delay, every = every)
  plan <- native("animation", c(still, timing))
  if (!is.null(file)) return(invisible(file))
  still[c("region", "seed")] <- plan[c("region", "seed")]
  if (is.null(still[["title"]])) still$title <- "Generation {generation}"
  due <- Sys.time()
  for (generation in seq(0, plan$last, by = plan$every)) {
    pixels <- native("picture", c(still, list(generations = generation)))
    Sys.sleep(max(0, as.numeric(due) - as.numeric(Sys.time())))
    due <- Sys.time() + delay
    show(pixels)
  }
  message(plan$text)
  invisible(NULL)
}

# Fills the plot with pixels, which are four bytes each, row by row. There are none if they went to a file.
show <- function(pixels) {
  if (is.null(pixels)) return(invisible(NULL))
  width <- dim(pixels)[2]
  height <- dim(pixels)[3]
  colours <- readBin(pixels, "integer", width * height, size = 4, endian = "little")
  image <- structure(colours, dim = c(height, width), class = "nativeRaster", channels = 4L)
  margins <- graphics::par(mar = rep(0, 4))
  grDevices::dev.hold()
  on.exit({
    grDevices::dev.flush()
    graphics::par(margins)
  })
  graphics::plot.new()
  graphics::plot.window(c(0, width), c(0, height), asp = 1, xaxs = "i", yaxs = "i")
  graphics::rasterImage(image, 0, 0, width, height)
}
