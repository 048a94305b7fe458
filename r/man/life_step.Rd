\name{life_step}
\alias{life_step}
\alias{life_history}
\alias{life_neighbours}
\alias{life_masks}
\title{Step a Grid}
\description{
\code{life_step} gives a grid after some generations, and \code{life_history} gives every generation on the way.
\code{life_neighbours} counts each cell's live neighbours. \code{life_masks} says which cells are born, die and survive in the next step.
}
\usage{
life_step(m, generations = 1, rule = "B3/S23", edges = "wrap", ...)
life_history(m, generations = 50, every = 1, ...)
life_neighbours(m, ...)
life_masks(m, ...)
}
\arguments{
  \item{m}{A matrix, or the name of a file or of a built-in pattern. See \link{lifelab}. \code{life_step} also takes an array of several grids.}
  \item{generations}{How many steps to take.}
  \item{rule, edges}{The \link[=lifelab]{rule and the edges}. If they are left out, a \code{life_grid} or a file keeps its own.}
  \item{every}{The generations from one kept grid to the next.}
  \item{...}{The rule, the edges and the other \link[=lifelab]{options}.}
}
\value{
\code{life_step} gives a matrix of the type of \code{m}. With infinite edges it is the smallest \code{life_grid} that holds
the live cells, and \code{attr(x, "life")$position} is the row and column of its first cell, counted as those of \code{m} are.

\code{life_history} gives an array whose \code{[, , 1]} is the start. \code{life_neighbours} gives an integer matrix, and
\code{life_masks} a list of three logical matrices. Those two take at most 2048 by 2048 cells.
}
\examples{
m <- matrix(0, 5, 5)
m[3, 2:4] <- 1
life_step(m)
life_neighbours(m, edges = "dead")
life_masks(m)$births
apply(life_history(life_random(seed = 1), 10), 3, sum)
}
