# Times the R package beside R's estimators, and writes one row of CSV for each timing.

library(pyl1kde)
set.seed(1)

kinds <- list(
  normal = rnorm, lognormal = rlnorm, Cauchy = rcauchy,
  rounded = function(n) round(rnorm(n, 170, 10), 1), weighted = rnorm
)
fits <- list(
  l1kde = function(x, w) l1kde(x, weights = w),
  bw.yatracos = function(x, w) bw.yatracos(x, weights = w),
  `density SJ` = function(x, w) density(x, bw = "SJ", weights = if (length(w)) w / sum(w)),
  `ks::kde` = function(x, w) if (length(w)) ks::kde(x, w = w / mean(w)) else ks::kde(x),
  kde1d = function(x, w) kde1d::kde1d(x, weights = as.double(w))
)
features <- list(
  dl1kde = function(x, fit) dl1kde(x, fit),
  pl1kde = function(x, fit) pl1kde(x, fit),
  ql1kde = function(x, fit) ql1kde(1 / (1 + x), fit),
  rl1kde = function(x, fit) rl1kde(length(x), fit),
  summary = function(x, fit) summary(fit),
  bands = function(x, fit) predict(fit, fit$x, band = "pointwise"),
  l1_modes = function(x, fit) l1_modes(fit),
  `l1_modes tested` = function(x, fit) l1_modes(fit, test = TRUE),
  confint = function(x, fit) confint(fit),
  l1_bootstrap = function(x, fit) l1_bootstrap(fit, median, resamples = 200),
  l1_expect = function(x, fit) l1_expect(fit, sqrt),
  l1_hdr = function(x, fit) l1_hdr(fit),
  l1_moments = function(x, fit) l1_moments(fit),
  plot = function(x, fit) plot(fit)
)

milliseconds <- function(run, ...) {
  # Otherwise one runner could pay to collect another's garbage.
  if (length(..1) >= 1e6) gc()
  start <- Sys.time()
  result <- try(suppressWarnings(run(...)), silent = TRUE)
  if (inherits(result, "try-error")) NA else 1000 * as.double(Sys.time() - start, "secs")
}

# The first round warms the session up, and is left out.
race <- function(runners, n, kind, second) {
  for (round in 0:(if (n >= 1e7) 1 else if (n >= 1e6) 9 else 15)) {
    x <- kinds[[if (kind == "features") "lognormal" else kind]](n)
    other <- second(x)
    times <- vapply(sample(runners), milliseconds, 0, x, other)
    if (round) cat(sprintf("%.0f,%s,%d,%s,%f\n", n, kind, round, names(times), times), sep = "")
  }
}

pdf(NULL)
cat("n,kind,round,runner,ms\n")
for (n in c(100, 1000, 1e5, 1e6, 1e7)) {
  for (kind in names(kinds)) {
    race(fits, n, kind, function(x) if (kind == "weighted") rexp(n))
  }
}
for (n in c(1000, 1e6)) race(features, n, "features", l1kde)
