\name{life_read}
\alias{life_read}
\alias{life_write}
\alias{life_patterns}
\title{Read and Write Patterns}
\description{
Reads and writes RLE, plaintext, macrocell, CSV and the other formats of pattern files, and lists the built-in patterns.
}
\usage{
life_read(file, ...)
life_write(m, file = NULL, ...)
life_patterns(query = "")
}
\arguments{
  \item{file}{A path. \code{life_read} also takes the name of a built-in pattern, an apgcode, or the text of a pattern.}
  \item{m}{A matrix, or the name of a file or of a built-in pattern. See \link{lifelab}.}
  \item{query}{Words that each pattern must match.}
  \item{...}{The \link[=lifelab]{rule, edges and size}. \code{life_write} also takes \code{format}, \code{name}, \code{author} and
    \code{comments}. A file that has prose or several patterns is kept, unless \code{overwrite} is \code{TRUE}. One that
    holds only a pattern, with its name and comments, is replaced if lifelab could have written it.}
}
\value{
\code{life_read} gives a \code{\link[=lifelab]{life_grid}}. \code{life_write} gives the text if no file is named.
\code{life_patterns} gives a data frame.
}
\examples{
life_read("glider", size = 6)
cat(life_write(life_read("glider")))
life_patterns("gun")$name
}
