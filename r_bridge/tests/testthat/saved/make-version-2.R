# Writes fits-version-2.rds. Run it in this folder, with a release that writes format version 2.
library(pyl1kde)
source("answers.R")
set.seed(1)
fits <- list(
  pieces = l1kde(c(runif(100), 5 + rexp(100))),
  atoms = l1kde(c(rep(0, 20), precip), weights = 1:90),
  groups = l1kde(log(mpg) ~ am, mtcars),
  joint = l1kde(~ wt + log(mpg), mtcars, degree = 2)
)
saveRDS(list(fits = fits, answers = lapply(fits, answers)), "fits-version-2.rds", compress = "xz")
