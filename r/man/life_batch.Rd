\name{life_batch}
\alias{life_batch}
\alias{life_census}
\alias{plot.life_table}
\alias{summary.life_table}
\title{Experiments on Random Grids}
\description{
\code{life_batch} runs many random grids to their end, for every combination of the values that it is given.
\code{life_census} runs small random patterns, called soups, on the infinite plane, and counts the objects that they leave.
}
\usage{
life_batch(size = 12, density = NULL, count = NULL, replicates = 100,
           seed = NULL, ...)
life_census(soups = 10000, seed = NULL, ...)
\method{plot}{life_table}(x, file = NULL, ...)
\method{summary}{life_table}(object, ...)
}
\arguments{
  \item{size}{The sides of square grids. For other shapes give a list of rows and columns, as in \code{list(c(20, 40))}.}
  \item{density, count}{Vectors of the values that \code{\link{life_random}} takes.}
  \item{replicates}{The number of runs for each combination.}
  \item{soups}{The number of soups.}
  \item{seed}{The same seed gives the same results. The default comes from the generator of \R.}
  \item{x, object}{The whole result of an experiment.}
  \item{file}{A \file{.png} file to save in place of drawing.}
  \item{...}{For a batch: vectors of \code{rule}, \code{edges}, \code{update_chance} and \code{noise}; \code{limit}, the most generations
    in a run; \code{exact}, to run all of those; and \code{series}, to keep every population. For a census: \code{rule},
    \code{size} and \code{symmetry}.}
}
\value{
A data frame, with a row for each run or for each kind of object. A run that has not ended by the limit is
\code{censored}, and its \code{lifespan} is \code{NA}. \code{attr(x, "report")} has the \code{seed} and, for a batch, the
\code{series}. \code{summary} of a batch gives a row for each combination.
}
\examples{
runs <- life_batch(12, density = c(0.2, 0.4, 0.6), replicates = 20, seed = 1)
summary(runs)[, c("density", "lifespan_median")]
plot(runs)
head(life_census(100, seed = 1))
}
