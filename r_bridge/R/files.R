# The JSON files of Python's save() and load().

write_l1kde <- function(fit, file, remove.data = FALSE) {
  as_flag(remove.data, "remove.data")
  ask("save", state = state_of(fit), file = as_path(file), remove_data = remove.data)
  invisible(fit)
}

read_l1kde <- function(file) {
  reply <- ask("load", file = as_path(file))
  new <- if (is.null(reply$state)) new_groups else if (is.null(reply$H)) new_fit else new_joint
  new(reply, list(call = match.call()))
}

as_path <- function(file) {
  if (!is.character(file) || length(file) != 1) refuse("type_error", "file must be one path")
  path.expand(file)
}
