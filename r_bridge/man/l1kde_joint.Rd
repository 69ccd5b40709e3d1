\name{l1kde_joint}
\alias{l1kde_joint}
\alias{l1_marginal}
\alias{plot.l1kde_joint}
\alias{predict.l1kde_joint}
\title{Joint Densities}
\description{
  Given a matrix, a data frame or a formula such as \code{~ a + b}, \code{\link{l1kde}} estimates the
  joint density of two to eight variables.
}
\usage{
l1_marginal(fit, column)
\method{predict}{l1kde_joint}(object, newdata = NULL, \dots)
\method{plot}{l1kde_joint}(x, levels = c(0.25, 0.5, 0.75, 0.95), points = TRUE, legend = "topleft",
     col = NULL, xlab = x$data.name[1], ylab = x$data.name[2], main = NULL,
     log = "", \dots)
}
\arguments{
  \item{fit, object, x}{a joint fit.}
  \item{column}{a variable's name or place.}
  \item{newdata}{a data frame that holds the variables, a matrix with a row for each point, or one
    point. By default, the data.}
  \item{levels}{the probabilities that the contours enclose.}
  \item{points}{whether to draw the data, or 2000 rows of them.}
  \item{legend}{the legend's position, or \code{NULL} for none.}
  \item{col}{the contours' colours, from the innermost.}
  \item{xlab, ylab, main, log, \dots}{arguments of \code{\link{plot.default}}. More than two variables
    give a pairs plot, which has its own labels.}
}
\details{
  These options of \code{l1kde} differ, and \code{atoms} does not apply.
  \describe{
    \item{\code{bw}}{\code{"yatracos"}, \code{"hns"}, a \code{\link{minimum_distance}} selector, one
      standard deviation, one for each variable, the kernel's covariance matrix, or a function of
      the transformed rows such as \code{ks::Hpi}.}
    \item{\code{kernel}}{a kernel's name gives its product. There are also
      \code{"radial-epanechnikov"}, \code{"radial-biweight"}, \code{"radial-triweight"} and
      \code{"radial-rectangular"}.}
    \item{\code{transform}, \code{bounds}}{one setting for all columns, a list with one for each, or
      a list named by column.}
  }
}
\value{
  A joint fit has class \code{"l1kde_joint"}. Its \code{H} is the bandwidth matrix on the transformed
  scale, as \pkg{ks} defines it. It works with \code{print}, \code{summary}, \code{logLik},
  \code{\link{dl1kde}}, \code{\link{rl1kde}}, \code{\link{l1_hdr}}, \code{\link{write_l1kde}} and
  \code{\link{saveRDS}}.

  \code{l1_marginal} gives one variable's distribution under the joint estimate, as a fit of one
  variable. Fitting the column alone is more accurate.
}
\seealso{\code{\link{Hyatracos}}}
\examples{
fit <- l1kde(faithful)
fit
plot(fit)
predict(fit, data.frame(eruptions = 2, waiting = 55))
rl1kde(3, fit)
l1_modes(l1_marginal(fit, "waiting"))

plot(l1kde(~ Ozone + Wind + Temp, airquality, bounds = list(Ozone = c(0, Inf))))
}
