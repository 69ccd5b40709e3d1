\name{difficulty}
\alias{difficulty}
\alias{best_transform}
\title{How Hard a Known Density Is to Estimate}
\description{
  Wand and Devroye's Q(f), to which the least L1 error of a plain kernel estimate is proportional,
  and the member of a family of maps that minimises it.
}
\usage{
difficulty(f, \dots, support = c(-Inf, Inf), points = NULL, transform = NULL)
best_transform(f, family, \dots, support = c(-Inf, Inf), points = NULL)
}
\arguments{
  \item{f}{a density function that takes a vector, as for \code{\link{integrate}}.}
  \item{\dots}{further arguments of \code{f}.}
  \item{support}{the interval outside which \code{f} is taken to be 0.}
  \item{points}{the places of any peaks too narrow for a scan of the support to find.}
  \item{transform}{a map from \code{\link{l1_transform}}, to measure the mapped variable's density.}
  \item{family}{\code{"box-cox"}, \code{"shifted-power"}, \code{"ruppert-wand"} or \code{"asinh"}.}
}
\value{
  \code{difficulty} gives a list with
  \item{q}{Q(f), which is 1.99 for a normal density.}
  \item{b.star, sigma.g}{the simpler measure B*(f), and the counterpart of Q for squared error.}
  \item{bandwidth, error}{with the Gaussian kernel, the best bandwidth is about
    \code{bandwidth * n^(-1/5)}, and its L1 error \code{error * n^(-2/5)}.}
  \item{reason}{why Q is infinite, if it is.}

  \code{best_transform} gives the \code{transform}, the difficulty \code{before} and \code{after}
  it, and \code{are}: the share of the sample that gives the same error with the map.
}
\references{
  Wand, M. P. and Devroye, L. (1993). How easy is a given density to estimate?
  \emph{Computational Statistics & Data Analysis}.
}
\examples{
difficulty(dnorm)
difficulty(dexp)
difficulty(dexp, support = c(0, Inf), transform = l1_transform("box-cox", power = 0))
best_transform(dgamma, "box-cox", shape = 3, support = c(0, Inf))
}
