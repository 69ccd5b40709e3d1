\name{l1kde}
\alias{l1kde}
\alias{l1kde.default}
\alias{l1kde.formula}
\title{Kernel Density Estimation in L1}
\description{
  Estimates a distribution, aiming at the least L1 error. By default it sets point masses aside,
  chooses a transformation and a degree from the data, and chooses the bandwidth by Yatracos' rule.
}
\usage{
l1kde(x, \dots)

\method{l1kde}{default}(x, bw = "yatracos", adjust = 1, kernel = NULL, weights = NULL, \dots,
      bounds = c(-Inf, Inf), transform = "auto", degree = "auto",
      atoms = "auto", na.rm = FALSE, seed = 0)

\method{l1kde}{formula}(x, data, subset, weights, \dots, bounds = c(-Inf, Inf), na.rm = TRUE)
}
\arguments{
  \item{x}{a numeric vector, or a formula: \code{~ income} fits one variable, and
    \code{income ~ region} fits each group. For several variables, see \code{\link{l1kde_joint}}.}
  \item{bw}{the kernel's standard deviation on the transformed scale, or a rule for it:
    \code{"yatracos"}, \code{"nrd0"}, \code{"nrd"}, \code{"ucv"}, \code{"bcv"}, \code{"SJ"},
    \code{"SJ-dpi"}, \code{"hns"}, \code{"hpi"}, \code{"hscv"}, \code{"l1"}, a
    \code{\link{minimum_distance}} selector, or a function of the transformed values.}
  \item{adjust}{a factor on the bandwidth.}
  \item{kernel}{\code{"triweight"}, or any kernel of \code{\link{density}}. The default is
    Gaussian, or Epanechnikov's with \code{minimum_distance}.}
  \item{weights}{importance weights. Only their ratios matter, and they enter every choice.}
  \item{\dots}{in the formula method, options of the default method.}
  \item{bounds}{limits that the variable cannot pass, such as \code{c(0, Inf)}.}
  \item{transform}{\code{NULL} for the data's own scale, \code{"log"}, a map from
    \code{\link{l1_transform}}, or the name of one of its families, whose parameters the data then
    choose. \code{"auto"} also chooses the family.}
  \item{degree}{0 for the plain kernel estimate, or 2 for the local log-quadratic one, which has
    less bias and needs the Gaussian kernel.}
  \item{atoms}{the values to treat as point masses, \code{"all"}, or \code{NULL} for none.
    \code{"auto"} finds them if \code{bw} is \code{"yatracos"}.}
  \item{na.rm}{whether to drop incomplete rows. Otherwise they are an error.}
  \item{seed}{the seed of the random splits. The default makes a fit repeatable and leaves R's
    random numbers alone. \code{NULL} follows \code{\link{set.seed}}.}
  \item{data, subset}{as for \code{\link{model.frame}}.}
}
\details{
  \code{"auto"} chooses a map and a degree only while \code{bw} and \code{transform} both have their
  defaults. Otherwise it means the textbook estimate: no map, and degree 0.

  Time series and labelled vectors are read as their numbers, and declared missing codes as
  \code{NA}. Other classes, such as \code{Surv}, \code{units} and \code{integer64}, are refused.

  Errors and warnings have the classes \code{"pyl1kde_error"} and \code{"pyl1kde_warning"}, after a
  narrower one such as \code{"pyl1kde_value_error"} or \code{"pyl1kde_group_warning"}.
}
\value{
  A list of class \code{c("l1kde", "density")}. It holds only plain R values, so
  \code{\link{saveRDS}} keeps it whole. Beside the components of a \code{\link{density}}, it has
  \item{kernel, transform, degree}{the choices that were made. Passing them back with \code{bw}
    gives the same curve. \code{bw} is on the transformed scale; for a bandwidth to use elsewhere,
    see \code{\link{bw.yatracos}}.}
  \item{atoms}{a data frame of the point masses. \code{y} is the density of the rest.}
  \item{terms}{the formula's variables, if there was one.}
  \item{state}{the data and the fit, in the versioned form of \code{\link{write_l1kde}}.}
  The points \code{x} are evenly spaced, and \code{y} is the mean density over the step around each.
  They cover at least 99.5\% of the curve's mass. For exact heights, use \code{\link{dl1kde}}.

  A fit by groups is a named list of such fits, of class \code{"l1kde_groups"}. A group that cannot
  be fitted is left out, with a warning.
}
\references{
  Devroye, L. and Lugosi, G. (1996). A universally acceptable smoothing factor for kernel density
  estimates. \emph{Annals of Statistics} 24.
}
\seealso{\code{\link{summary.l1kde}}, \code{\link{plot.l1kde}}, \code{\link{dl1kde}},
  \code{\link{l1_modes}}, \code{\link{l1_test}}}
\examples{
fit <- l1kde(rivers)
fit
plot(fit)

l1kde(rivers, transform = "log", kernel = "epanechnikov")
l1kde(c(rep(0, 30), rivers), bounds = c(0, Inf))$atoms

summary(l1kde(Sepal.Length ~ Species, iris))
}
