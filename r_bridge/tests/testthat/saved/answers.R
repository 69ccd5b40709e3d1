# Numbers that depend on every part of a fit.
answers <- function(fit) {
  if (inherits(fit, "l1kde_groups")) return(lapply(fit, answers))
  set.seed(1)
  new <- if (!is.null(fit$terms)) predict(fit, mtcars[1:3, ])
  c(rl1kde(3, fit), predict(fit), logLik(fit), new)
}
