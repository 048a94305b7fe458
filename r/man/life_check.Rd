\name{life_check}
\alias{life_check}
\alias{life_bench}
\title{Mark and Time Your Own Life Functions}
\description{
\code{life_check} runs your function on grids that expose every usual mistake, and explains what it does wrong.
\code{life_bench} times your functions and lifelab on the same grids, and tests which is faster.

A function takes a matrix of zeros and ones, and returns the next generation.
}
\usage{
life_check(work = NULL, start = NULL, time_limit = 10, ...)
life_bench(..., start = NULL, replicates = 40, seed = NULL, time_limit = 10)
}
\arguments{
  \item{work}{A function. Or the answer that your program gave from \code{start}: a matrix, or the names of files.}
  \item{start}{A grid to start from. A function needs none.}
  \item{time_limit}{The seconds after which a function is stopped, on one grid.}
  \item{replicates}{How many times to time each function.}
  \item{seed}{The seed of the first random grid.}
  \item{...}{The functions to time, and options: \code{rule}, \code{edges}, \code{size} and \code{generations}. \code{life_check} also takes
    \code{answer}, which is \code{"counts"}, \code{"births"}, \code{"deaths"} or \code{"survivals"} if the work is not the next grid.
    \code{life_bench} also takes \code{density}, \code{count}, several sizes, and \code{engines}, as in \code{c("loop", "shifted")}.}
}
\value{
\code{life_check} gives a list that prints as its explanation. \code{passes} says whether the work is right, and
\code{behaves_as} is the rule that it really follows.

\code{life_bench} gives a data frame of every time, which prints as quartiles and tests. It has \code{plot} and
\code{summary} methods. A wrong answer is an error.
}
\examples{
right <- function(m) life_neighbours(m) == 3 | (m == 1 & life_neighbours(m) == 2)
wrong <- function(m) life_neighbours(m) == 3
life_check(wrong)
life_bench(right, replicates = 3)
}
