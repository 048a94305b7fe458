\name{life_random}
\alias{life_random}
\title{Fill a Grid at Random}
\description{
Makes a grid with an exact number of live cells, or with a chance for each cell.
}
\usage{
life_random(size = 12, density = NULL, count = NULL, seed = NULL, ...)
}
\arguments{
  \item{size}{The side of a square, or the numbers of rows and columns.}
  \item{density}{The chance that a cell is alive, from 0 to 1.}
  \item{count}{The exact number of live cells. With no density either, it is 50.}
  \item{seed}{A seed gives the same cells as it does in the command \command{lifelab} and in Python. The default comes from \R's generator, so \code{set.seed} works.}
  \item{...}{The rule, the edges and the other \link[=lifelab]{options}.}
}
\value{
A \code{\link[=lifelab]{life_grid}}.
}
\examples{
life_random(c(4, 8), density = 0.3, seed = 1)
}
