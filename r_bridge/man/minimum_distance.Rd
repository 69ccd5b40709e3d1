\name{minimum_distance}
\alias{minimum_distance}
\alias{yatracos_distances}
\title{Devroye and Lugosi's Selector and Criterion}
\description{
  The rule as the paper defines it. It holds out \code{m} of the \eqn{n} points, makes kernel
  estimates from the rest on a geometric grid of bandwidths, and picks the one with the least
  Yatracos distance. The defaults meet the conditions of the paper's theorem.
}
\usage{
minimum_distance(m = NULL, a = NULL, b = NULL, c = 30, ties = "smallest", refit = FALSE)
yatracos_distances(train, holdout, bandwidths, kernel = "gaussian")
}
\arguments{
  \item{m}{the number of points held out. By default \eqn{n^{0.9} / 2}{n^0.9 / 2}.}
  \item{a, b}{the range of bandwidths, as multiples of the median distance between two training
    points. By default \eqn{1 / (n \log n)}{1 / (n log n)} and \eqn{\log n}{log n}.}
  \item{c}{each bandwidth is \eqn{1 + c / \sqrt{n}}{1 + c / sqrt(n)} times the one before.}
  \item{ties}{whether the \code{"smallest"} or the \code{"largest"} bandwidth wins a tie.}
  \item{refit}{whether the final estimate uses all the points, or only the training points.}
  \item{train, holdout}{the points that make the estimates, and those that judge them.}
  \item{bandwidths}{standard deviations of the kernel.}
  \item{kernel}{the kernel's name.}
}
\value{
  \code{minimum_distance} gives a selector for the \code{bw} of \code{\link{l1kde}}.
  \code{yatracos_distances} gives one distance for each bandwidth.
}
\references{
  Devroye, L. and Lugosi, G. (1996). A universally acceptable smoothing factor for kernel density
  estimates. \emph{Annals of Statistics} 24.
}
\examples{
set.seed(1)
x <- rnorm(1000)
l1kde(x, bw = minimum_distance())
yatracos_distances(x[1:500], x[501:1000], c(0.003, 0.3, 3))
}
