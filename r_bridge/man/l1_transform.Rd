\name{l1_transform}
\alias{l1_transform}
\alias{predict.l1_transform}
\title{Transformations}
\description{An increasing map from the data's scale to the scale on which the kernel smooths.}
\usage{
l1_transform(family, \dots)
\method{predict}{l1_transform}(object, newdata, type = "forward", \dots)
}
\arguments{
  \item{family}{one of the names below.}
  \item{\dots}{the family's parameters, by name.}
  \item{object}{a map, such as a fit's \code{transform}.}
  \item{newdata}{the values to map.}
  \item{type}{\code{"forward"}, \code{"inverse"} or \code{"slope"}.}
}
\details{
  \describe{
    \item{\code{"box-cox"}}{\code{power = 0}: \code{(x^power - 1) / power}, or the logarithm at 0.}
    \item{\code{"shifted-power"}}{\code{origin}, \code{power = 0}, \code{scale = 1}: Box-Cox of
      \code{(x - origin) / scale}. A negative scale mirrors it, for data skewed to the left.}
    \item{\code{"asinh"}}{\code{center = 0}, \code{scale = 1}, \code{power = 0}: draws in both tails.}
    \item{\code{"ruppert-wand"}}{\code{alpha}, \code{sigma}, \code{center = 0}: widens a sharp peak.}
    \item{\code{"logit"}, \code{"probit"}, \code{"arcsine"}}{\code{lower = 0}, \code{upper = 1}:
      stretch both ends of an interval.}
    \item{\code{"reflect"}}{\code{lower = -Inf}, \code{upper = Inf}, a map \code{base}, and
      \code{fades = c(0, 0)}: edges at which the density may jump. Beyond an edge it falls by a
      factor of e over the distance \code{fades}.}
  }
}
\value{A map, for \code{\link{l1kde}} or \code{\link{difficulty}}. \code{predict} gives numbers.}
\examples{
map <- l1_transform("shifted-power", origin = 100)
map
predict(map, c(101, 200))
l1kde(rivers, transform = map)
}
