\name{life_settle}
\alias{life_settle}
\alias{life_run}
\alias{life_identify}
\title{Learn What a Pattern Becomes}
\description{
\code{life_settle} runs a pattern until it is proved to die out, stand still, repeat or grow for ever. \code{life_run}
runs it for an exact number of generations. \code{life_identify} says what it is, with its name, period and speed.
}
\usage{
life_settle(m, limit = 1e5, ...)
life_run(m, generations = NULL, ...)
life_identify(m, ...)
}
\arguments{
  \item{m}{A matrix, or the name of a file or of a built-in pattern. See \link{lifelab}.}
  \item{limit}{The most generations to run.}
  \item{generations}{The generations to run. Without any, the run goes on until it settles.}
  \item{...}{The rule, the edges and the other \link[=lifelab]{options}.}
}
\value{
A list, which prints as its \code{text}. A run has its \code{generation}, \code{population}, \code{objects} and
\code{outcome}, which has the \code{kind}, the generation \code{since} which it holds, and the \code{period}. Its \code{last}
is the last grid. That is \code{NULL} if it has over 2^24 cells, unless \code{m} was a matrix of that size.

An identity has the \code{kind}, \code{name}, \code{apgcode}, \code{period}, \code{speed} and more.
}
\examples{
life_settle("diehard")
life_settle(life_random(seed = 2))$outcome$period
life_run("gosper-glider-gun", 3e12)$population
life_identify("glider")$speed
}
