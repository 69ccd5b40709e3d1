\name{bw.yatracos}
\alias{bw.yatracos}
\alias{Hyatracos}
\title{Yatracos' Bandwidth}
\description{
  The minimum distance bandwidth for a plain kernel estimate, averaged over random splits. It is the
  bandwidth of \code{l1kde(x, transform = NULL)}, or a step of the drawing grid if that is wider.
  Point masses are set aside first, and discrete data are treated as rounded.
}
\usage{
bw.yatracos(x, kernel = "gaussian", weights = NULL, na.rm = FALSE, seed = 0,
            gridsize = 401)
Hyatracos(x, kernel = "gaussian", weights = NULL, na.rm = FALSE, seed = 0,
          gridsize = if (ncol(x) == 2) 151 else 51)
}
\arguments{
  \item{x}{a numeric vector or, for \code{Hyatracos}, a matrix or data frame.}
  \item{kernel}{the kernel that the bandwidth is for.}
  \item{weights, na.rm, seed}{as for \code{\link{l1kde}}.}
  \item{gridsize}{the number of points along each axis at which the estimate will be drawn. A
    kernel narrower than their step would give a curve whose area is far from 1. The defaults suit
    \code{density}, \pkg{ks} and \pkg{ggplot2}; \code{Inf} gives the rule's own value.}
}
\value{
  The kernel's standard deviation, as a bare number for \code{density(bw = )}, \code{ks::kde(h = )}
  or \code{ggplot2::geom_density(bw = )}. \code{Hyatracos} gives its covariance matrix, for
  \code{ks::kde(H = )}.
}
\examples{
plot(density(precip, bw = bw.yatracos(precip)))
Hyatracos(faithful)
}
