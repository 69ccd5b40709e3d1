#' @description
#' One call gives a density that is right on skewed, heavy-tailed, bounded, rounded, heaped or
#' zero-inflated data, with a summary to read and cite. Start with `vignette("pyl1kde")`.
#'
#' @details
#' | To | See |
#' |---|---|
#' | Fit one variable, groups or several variables | [l1kde()], [l1kde_groups], [l1kde_joint] |
#' | Draw | [plot.l1kde()], [geom_l1kde()], [geom_l1violin()], [autoplot.l1kde()] |
#' | Use the distribution | [dl1kde()], [l1_modes()], [simulate.l1kde()] |
#' | Make tables | [summary.l1kde()], [tidy.l1kde()] |
#' | Compare samples | [l1_test()] |
#' | Take only the bandwidth | [bw.yatracos()], [minimum_distance()] |
#' | Study maps and known densities | [l1_transform()], [difficulty()] |
#' | Exchange fits with Python | [write_l1kde()] |
#' | Choose or mend the Python in use | [install_pyl1kde()] |
#' @keywords internal
"_PACKAGE"
