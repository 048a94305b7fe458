\name{lifelab-package}
\alias{lifelab-package}
\alias{lifelab}
\title{A Laboratory for Conway's Game of Life}
\description{
Step a matrix with \code{\link{life_step}}, learn how it ends with \code{\link{life_settle}}, watch it with
\code{\link{life_animate}}, and mark your own Life function with \code{\link{life_check}}.
\code{vignette("lifelab")} is a tutorial.
}
\section{Grids}{
A grid is a logical or numeric matrix, in which 1 is a live cell and 0 a dead one. Some rules have more states. A
missing value, or a number that is no state of the rule, is an error. The edges of a matrix wrap round unless you say
otherwise.

In place of a matrix you can give the name of a file or of a \link[=life_patterns]{built-in pattern}. Such a pattern
keeps its own rule and grid, which is most often the infinite plane.

\code{\link{life_read}} and \code{\link{life_random}} give a \code{life_grid}. This is a matrix that also knows its rule,
its edges, its generation and its notes, and every function uses those. \code{as.matrix} gives the plain matrix.
}
\section{Options}{
\describe{
  \item{\code{rule}}{A rule such as \code{"B36/S23"}, a name such as \code{"HighLife"}, or the path of a \file{.rule} file.}
  \item{\code{birth}, \code{survive}}{The numbers of live neighbours that give a birth and a survival, as in \code{c(3, 6)}.}
  \item{\code{lattice}}{The shape of the cells: \code{"square"}, \code{"hexagonal"} or \code{"triangular"}.}
  \item{\code{neighbourhood}}{The neighbours as lines of text, with \code{o} for a neighbour and \code{+} for the cell.}
  \item{\code{edges}}{\code{"wrap"}, \code{"dead"}, \code{"border"} (the outer ring stays dead), \code{"infinite"},
    \code{"klein"}, \code{"cross"} or \code{"sphere"}.}
  \item{\code{size}}{The side of a square grid, or its numbers of rows and columns. A pattern goes in its centre.}
  \item{\code{update_chance}, \code{noise}}{The chances, from 0 to 1, that a cell follows the rule in a generation and that it
    is then flipped. \code{seed} decides which cells those are.}
  \item{\code{threads}, \code{memory}}{The most threads and memory to use, as in \code{memory = "4G"}.}
}
An option that a function does not take is an error, which lists those that it does take. A count that is too large to
be exact in R can be a string, as in \code{"3^40"}. Such a count also comes back as a string.
}
\section{Errors}{
An error has the class \code{lifelab_error}, and a warning has the class \code{lifelab_warning}. You can interrupt any long call.
}
\examples{
m <- life_random(12, count = 50, seed = 2)
life_settle(m)
}
