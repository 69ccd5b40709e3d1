# The JSON files of Python's save() and load().

#' Exchange Fits with Python
#'
#' Writes and reads the JSON files of Python's `save` and `pyl1kde.load`. A file holds the fit and
#' its data, and reading it runs no code.
#'
#' @details
#' A formula is not written, so a fit of `~ log(x)` that was read must be given the logarithms. Row
#' labels are not read, and groups' keys are read as text.
#'
#' @param fit any result of [l1kde()].
#' @param file a path. If writing fails, an earlier file there is left as it was.
#' @param remove.data whether to write the distribution alone. Summaries, bands and tests need the
#'   data, and so does a joint fit of degree 0.
#' @return The fit; invisibly from `write_l1kde`.
#' @examplesIf pyl1kde_available()
#' file <- tempfile(fileext = ".json")
#' write_l1kde(l1kde(rivers), file)
#' read_l1kde(file)
#' @order 1
#' @export
write_l1kde <- function(fit, file, remove.data = FALSE) {
  as_flag(remove.data, "remove.data")
  answer(state_of(fit), "save", fname = as_path(file), remove_data = remove.data)
  invisible(fit)
}

#' @rdname write_l1kde
#' @export
read_l1kde <- function(file) {
  reply <- ask("load", file = as_path(file))
  new <- if (is.null(reply$state)) new_groups else new_member
  new(reply, list(call = match.call()))
}

as_path <- function(file, name = "file") {
  if (!is.character(file) || length(file) != 1) refuse("type_error", name, " must be one path")
  path.expand(file)
}
