\name{write_l1kde}
\alias{write_l1kde}
\alias{read_l1kde}
\title{Exchange Fits with Python}
\description{
  Writes and reads the JSON files of Python's \code{save} and \code{pyl1kde.load}. A file holds the
  fit and its data, and reading it runs no code.
}
\usage{
write_l1kde(fit, file, remove.data = FALSE)
read_l1kde(file)
}
\arguments{
  \item{fit}{any result of \code{\link{l1kde}}.}
  \item{file}{a path. If writing fails, an earlier file there is left as it was.}
  \item{remove.data}{whether to write the distribution alone. Summaries, bands and tests need the
    data, and so does a joint fit of degree 0.}
}
\details{
  A formula is not written, so a fit of \code{~ log(x)} that was read must be given the logarithms.
  Row labels are not read, and groups' keys are read as text.
}
\value{The fit; invisibly from \code{write_l1kde}.}
\examples{
file <- tempfile(fileext = ".json")
write_l1kde(l1kde(rivers), file)
read_l1kde(file)
}
