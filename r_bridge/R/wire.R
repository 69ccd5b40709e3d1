# Calls to Python, and the values that cross. pyl1kde/r/_serve/wire.py is the other end.

# Run one of the operations in pyl1kde/r/_serve/entry.py, and signal its warnings and its error.
ask <- function(operation, ...) {
  held <- new.env()
  arguments <- list(...)
  packed <- pack(arguments, "arguments", held)
  reply <- transport(operation, packed)
  for (caught in unique(held$warnings)) warning(caught)
  for (sent in reply$warnings) warning(condition(sent$message, sent$class, "warning"))
  if (!is.null(held$error)) stop(held$error)
  if (!is.null(reply$error)) stop(condition(reply$error$message, reply$error$class, "error"))
  unpack(reply$value, arguments)
}

# A property of Python's result for this state, or what one of its methods gives.
answer <- function(state, member, ...) ask("answer", state = state, member = member, ...)

condition <- function(message, class, type) {
  classes <- c(class, paste0("pyl1kde_", type), type, "condition")
  structure(list(message = message, call = NULL), class = classes)
}

refuse <- function(class, ...) {
  stop(condition(paste0(...), paste0("pyl1kde_", class), "error"))
}

pack <- function(value, name, held) {
  if (is.null(value)) {
    NULL
  } else if (is.function(value)) {
    callback(value, name, held)
  } else if (is_time(value)) {
    pack(list(.seconds = in_seconds(value), .time = time_kind(value)), name, held)
  } else if (is.list(value)) {
    labels <- if (is.null(names(value))) rep(name, length(value)) else names(value)
    items <- lapply(seq_along(value), function(i) pack(value[[i]], labels[i], held))
    structure(items, names = names(value))
  } else if (is.numeric(value)) {
    cells <- pack_doubles(as_numbers(value, name))
    if (is.matrix(value)) list(.dim = pack(dim(value)), .cells = cells) else cells
  } else if (!is.character(value) && !is.logical(value)) {
    refuse("type_error", name, " cannot be of class ", class(value)[1])
  } else if (anyNA(value)) {
    refuse("value_error", name, " must not be NA")
  } else {
    value <- if (is.character(value)) enc2utf8(as.vector(value)) else as.vector(value)
    if (length(value) == 1) value else as.list(value)
  }
}

# A bare vector would become a Python list. Bytes work everywhere, and an array saves two copies.
pack_doubles <- function(x) {
  if (length(x) == 1) return(x)
  if (length(x) > 1e4 && takes_arrays()) as.array(x) else writeBin(x, raw())
}

# A reply may point to one of the call's arguments, so that long data are not copied back.
unpack <- function(value, arguments = NULL) {
  if (is.raw(value)) return(readBin(value, "double", length(value) / 8))
  if (!is.list(value)) return(value)
  items <- lapply(value, unpack, arguments)
  if (!is.null(items[[".argument"]])) return(Reduce(`[[`, items[[".argument"]], arguments))
  if (!is.null(items[[".dim"]])) return(array(items[[".cells"]], items[[".dim"]]))
  # reticulate makes a vector of a list of scalars, and rpy2 does not.
  scalars <- is.null(names(value)) && length(value) &&
    (all(vapply(value, is.character, NA)) || all(vapply(value, is.double, NA)))
  if (scalars && all(lengths(value) == 1)) unlist(items) else items
}

# A user's function, for Python to call. R must not unwind through Python's frames, so
# conditions are held until ask() has its reply.
callback <- function(f, name, held) {
  force(f)
  force(name)
  hold <- function(caught) {
    held$warnings <- c(held$warnings, list(caught))
    invokeRestart("muffleWarning")
  }
  function(x) {
    tryCatch(
      withCallingHandlers(
        pack(check_numeric(f(unpack(x)), paste("the value of", name))),
        warning = hold
      ),
      error = function(error) {
        held$error <- error
        NULL
      }
    )
  }
}
