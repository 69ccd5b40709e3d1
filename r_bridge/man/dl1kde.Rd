\name{dl1kde}
\alias{dl1kde}
\alias{pl1kde}
\alias{ql1kde}
\alias{rl1kde}
\alias{l1_pmf}
\alias{l1_loglikeobs}
\title{The Fitted Distribution}
\description{The density, distribution function, quantiles and random draws of a fit.}
\usage{
dl1kde(x, fit, log = FALSE)
pl1kde(q, fit, lower.tail = TRUE, log.p = FALSE)
ql1kde(p, fit, lower.tail = TRUE, log.p = FALSE)
rl1kde(n, fit)
l1_pmf(x, fit)
l1_loglikeobs(fit, newdata = NULL)
}
\arguments{
  \item{x, q}{values of the variable.}
  \item{p}{probabilities.}
  \item{n}{the number of draws, or a vector of that length. They follow \code{\link{set.seed}}.}
  \item{fit}{a result of \code{\link{l1kde}}.}
  \item{newdata}{rows to score, as for \code{\link{predict.l1kde}}. By default, the data.}
  \item{log, log.p, lower.tail}{as for \code{\link{dnorm}}.}
}
\value{
  Numbers, with the names and shape of the first argument. Atoms count in all but \code{dl1kde},
  whose integral is 1 less their mass. \code{dl1kde} and \code{rl1kde} also serve a joint fit; see
  \code{\link{l1kde_joint}}.

  \code{l1_pmf} is the probability of exactly \code{x}: an atom's mass, and 0 elsewhere.

  To score rows, use \code{l1_loglikeobs}: the log mass at an atom, and the log density elsewhere.
  It also serves a joint fit. Without \code{newdata} it sums to \code{logLik}, so each term is
  multiplied by any weight, scaled to a mean of 1.
}
\examples{
fit <- l1kde(rivers)
dl1kde(500, fit)
pl1kde(1000, fit, lower.tail = FALSE)
ql1kde(0.9, fit)
set.seed(1)
rl1kde(3, fit)

zeros <- l1kde(c(rep(0, 30), rivers))
l1_pmf(0, zeros)
l1_loglikeobs(zeros, c(0, 500, 5000))
}
