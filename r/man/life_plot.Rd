\name{life_plot}
\alias{life_plot}
\alias{plot.life_grid}
\alias{life_animate}
\title{Draw a Grid or a Run}
\description{
\code{life_plot} draws a grid, with hexagons or triangles if its rule has them. \code{life_animate} draws each generation
in turn. It stops early if the grid dies out or stands still, and says how the run ended.
}
\usage{
life_plot(m, file = NULL, look = "light", ...)
\method{plot}{life_grid}(x, ...)
life_animate(m, generations = 50, file = NULL, delay = 0.2, look = "dots",
             every = NULL, ...)
}
\arguments{
  \item{m, x}{A matrix, or the name of a file or of a built-in pattern. See \link{lifelab}.}
  \item{file}{A file to save in place of drawing: \file{.png} or \file{.svg} for a picture, and \file{.gif} for an animation.}
  \item{look}{The colours and shapes: \code{"light"}, \code{"dark"}, \code{"dots"}, \code{"yellow"}, \code{"age"} or \code{"changes"}.}
  \item{generations}{How many steps to show. \code{life_plot} takes it too, and draws the last.}
  \item{delay}{The seconds for each frame.}
  \item{every}{The generations from one frame to the next.}
  \item{...}{The \link[=lifelab]{options} of a grid, and \code{title}, \code{pixels} (the width), \code{grid_lines} and \code{counts},
    which writes each cell's number of neighbours on it.}
}
\value{
\code{life_plot} gives \code{m}, invisibly.
}
\examples{
m <- life_random(seed = 2)
plot(m, counts = TRUE)
life_animate(m, 3, delay = 0)
life_animate("pulsar", 3, file = tempfile(fileext = ".gif"))
}
