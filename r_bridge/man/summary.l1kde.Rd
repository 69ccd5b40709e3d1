\name{summary.l1kde}
\alias{summary.l1kde}
\alias{summary.l1kde_groups}
\alias{predict.l1kde}
\alias{quantile.l1kde}
\alias{logLik.l1kde}
\alias{as.data.frame.l1kde}
\alias{as.data.frame.l1kde_groups}
\title{Methods for a Fit}
\description{The standard generics, for a result of \code{\link{l1kde}}.}
\usage{
\method{summary}{l1kde}(object, \dots)
\method{summary}{l1kde_groups}(object, \dots)
\method{predict}{l1kde}(object, newdata = NULL, band = NULL, level = 0.95, resamples = 200,
        seed = NULL, \dots)
\method{quantile}{l1kde}(x, probs = c(0.05, 0.25, 0.5, 0.75, 0.95), names = TRUE, \dots)
\method{logLik}{l1kde}(object, \dots)
\method{as.data.frame}{l1kde}(x, \dots)
\method{as.data.frame}{l1kde_groups}(x, \dots)
}
\arguments{
  \item{object, x}{a fit.}
  \item{newdata}{points, or a data frame that holds the variable. By default, the data.}
  \item{band}{\code{"pointwise"} or \code{"simultaneous"}, for a bootstrap band.}
  \item{level, resamples}{the band's coverage, and the number of resamples, from 20 to 100,000.}
  \item{seed}{the seed of the resampling. \code{NULL} follows \code{\link{set.seed}}.}
  \item{probs, names}{as for \code{\link{quantile}}.}
  \item{\dots}{not used.}
}
\details{
  The bands cover the smoothed density: the curve that the fit's map, degree and bandwidth give on
  average. Smoothing bias is not included. The simultaneous band is \code{NaN} where the data are
  too sparse.
}
\value{
  \code{summary} gives the lines of its \code{text}, and its \code{notes}, which include any reasons
  to doubt the fit.

  \code{predict} gives the density or, with a band, a data frame of \code{x}, \code{fit}, \code{se},
  \code{lwr} and \code{upr}. To score rows, use \code{\link{l1_loglikeobs}}, which counts atoms.

  \code{logLik} has \code{df = NA}, since a kernel estimate has no count of parameters.

  \code{as.data.frame} gives \code{x}, \code{density} and \code{probability}, after any
  \code{group}. Its rows are the curve, over what \code{plot} shows and the central 99\% of the
  mass as far as the data reach, and each atom, where alone \code{probability} is positive.
}
\examples{
fit <- l1kde(~eruptions, faithful)
summary(fit)
quantile(fit)
logLik(fit)
predict(fit, data.frame(eruptions = 2:4), band = "pointwise")
head(as.data.frame(fit))
}
