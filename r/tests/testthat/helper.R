# Life by shifted sums, as a judge. A neighbour is an offset of rows and columns.
moore <- expand.grid(row = -1:1, column = -1:1)[-5, ]

counted <- function(m, wraps = TRUE, neighbours = moore) {
  if (!wraps) return(counted(rbind(cbind(m, 0), 0), TRUE, neighbours)[seq_len(nrow(m)), seq_len(ncol(m))])
  moved <- function(side, by) (seq_len(side) + by - 1) %% side + 1
  Reduce(`+`, Map(function(i, j) m[moved(nrow(m), i), moved(ncol(m), j)], neighbours$row, neighbours$column))
}

judged <- function(m, birth = 3, survive = 2:3, ...) {
  count <- counted(m, ...)
  m[] <- ifelse(m == 1, count %in% survive, count %in% birth)
  m
}

soup <- function(rows, columns, seed = 1) {
  set.seed(seed)
  matrix(as.numeric(stats::runif(rows * columns) < 0.4), rows)
}

glider <- matrix(c(0, 1, 0, 0, 0, 1, 1, 1, 1), 3, byrow = TRUE)
