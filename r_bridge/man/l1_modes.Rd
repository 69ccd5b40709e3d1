\name{l1_modes}
\alias{l1_modes}
\alias{l1_hdr}
\alias{l1_moments}
\title{Modes, Highest-Density Regions and Moments}
\description{Describes the shape of a fitted distribution.}
\usage{
l1_modes(fit, least.excess = 0.005)
l1_hdr(fit, level = 0.95)
l1_moments(fit)
}
\arguments{
  \item{fit}{a fit of one variable, from \code{\link{l1kde}}.}
  \item{least.excess}{a bump counts as a mode if it holds this share of the continuous mass above
    the higher of its valleys, and more than one observation's worth.}
  \item{level}{the probability of the region.}
}
\value{
  \code{l1_modes}: a data frame of each mode's \code{location}, \code{density} and \code{mass}, and
  the valleys \code{lower} and \code{upper} that bound it.

  \code{l1_hdr}: a data frame of the intervals that make up the shortest set of that probability.
  For a joint fit, the height of the density at that set's boundary.

  \code{l1_moments}: the mean, the variance (smoothing included) and the entropy in nats.
}
\examples{
fit <- l1kde(faithful$eruptions)
l1_modes(fit)
l1_hdr(fit, 0.8)
l1_moments(fit)
}
