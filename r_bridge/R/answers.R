# The questions that people ask of a density.

l1_moments <- function(fit) unlist(ask("moments", state = curve_of(fit)))

l1_modes <- function(fit, least.excess = 0.005) {
  list2DF(ask("modes", state = curve_of(fit), least_excess = least.excess))
}

l1_hdr <- function(fit, level = 0.95) {
  if (is_joint(fit)) return(ask("region", state = state_of(fit), level = level))
  list2DF(ask("region", state = curve_of(fit), level = level))
}

l1_distance <- function(x, y) {
  check_single(x, "x")
  check_single(y, "y")
  ask("distance", state = state_of(x), other = state_of(y))
}

l1_test <- function(x, y = NULL, permutations = 999, seed = NULL) {
  compare <- function(other) {
    rng <- as_seed(seed)
    ask("compare", state = state_of(x), other = other, permutations = permutations, rng = rng)
  }
  if (inherits(x, "l1kde_groups") && is.null(y)) return(list2DF(lapply(compare(NULL), unlist)))
  check_single(x, "x")
  check_single(y, "y")
  found <- compare(y$state)
  structure(class = "htest", list(
    method = "Permutation test of equal distributions",
    data.name = paste(label(substitute(x)), "and", label(substitute(y))),
    statistic = c("L1 distance" = found$distance),
    parameter = c(permutations = permutations),
    p.value = found$pvalue,
    estimate = c("total variation" = found$total_variation)
  ))
}
