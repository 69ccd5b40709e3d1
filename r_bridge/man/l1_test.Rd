\name{l1_test}
\alias{l1_test}
\alias{l1_distance}
\title{Compare Two Fits}
\description{
  The L1 distance between two fits, and a permutation test that their samples share a source.
}
\usage{
l1_distance(x, y)
l1_test(x, y = NULL, permutations = 999, seed = NULL)
}
\arguments{
  \item{x, y}{fits of one variable. For \code{l1_test}, \code{x} may instead be a fit by groups.}
  \item{permutations}{the number of random permutations, at most a million. Groups may have 5000
    pairs, and ten million permutations in all.}
  \item{seed}{their seed. \code{NULL} follows \code{\link{set.seed}}.}
}
\details{
  The test compares estimates under the map and bandwidth chosen for the pooled data. That choice is
  blind to the labels, so the test is exact.
}
\value{
  \code{l1_distance} gives a number from 0 to 2, half of which is the total variation distance.

  \code{l1_test} gives an \code{"htest"} or, for groups, a data frame with a row for each pair.
  Its p-values are not adjusted; see \code{\link{p.adjust}}.
}
\examples{
fits <- l1kde(Sepal.Width ~ Species, iris)
l1_distance(fits$setosa, fits$virginica)
l1_test(fits$versicolor, fits$virginica)
l1_test(fits)
}
