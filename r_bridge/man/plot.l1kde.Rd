\name{plot.l1kde}
\alias{plot.l1kde}
\alias{plot.l1kde_groups}
\alias{lines.l1kde}
\title{Plot a Fit}
\description{
  Draws the density, with limits and a scale under which the bulk can be seen. The axis label says
  how much mass lies out of view. Atoms are dots on stems, against an axis from 0 to 1 on the right.
}
\usage{
\method{plot}{l1kde}(x, band = NULL, rug = TRUE, col = 1, lty = 1, lwd = 1.5, \dots)
\method{plot}{l1kde_groups}(x, band = NULL, legend = "topright",
     col = grDevices::hcl.colors(length(x), "Dark 3"), lty = 1, lwd = 1.5, \dots)
\method{lines}{l1kde}(x, band = NULL, col = 1, \dots)
}
\arguments{
  \item{x}{a result of \code{\link{l1kde}}.}
  \item{band}{\code{"pointwise"} or \code{"simultaneous"}, for a 95\% band as in
    \code{\link{predict.l1kde}}. It follows \code{\link{set.seed}}.}
  \item{rug}{whether to mark the data along the axis.}
  \item{legend}{the legend's position, or \code{NULL} for none.}
  \item{col, lty, lwd}{the style of the line, or of each group's.}
  \item{\dots}{arguments of \code{\link{plot.default}}, such as \code{xlim} and \code{log}, or of
    \code{\link{lines}}.}
}
\details{
  On a log axis the height is still the density of the variable, not of its logarithm. Discrete
  data have no curve, so their atoms use the left axis.
}
\value{The fit, invisibly.}
\examples{
plot(l1kde(faithful$eruptions), band = "simultaneous")
plot(l1kde(Sepal.Length ~ Species, iris))

hist(rivers, 40, freq = FALSE)
lines(l1kde(rivers), col = 2)
}
