# Writes fits-0.1.0.rds. Run it in this folder, with release 0.1.0 installed.
library(pyl1kde)
source("answers.R")
fits <- list(
  atoms = l1kde(c(rep(0, 20), precip), weights = 1:90),
  discrete = l1kde(rep(0:1, 20)),
  groups = l1kde(log(mpg) ~ am, mtcars),
  joint = l1kde(~ wt + log(mpg), mtcars, degree = 2)
)
saveRDS(list(fits = fits, answers = lapply(fits, answers)), "fits-0.1.0.rds", compress = "xz")
