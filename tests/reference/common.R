# What the scripts in this folder share. Run each from the project's root, as in
#   Rscript tests/reference/groups.R
suppressMessages(library(mirt))

N <- paste0("N", 1:5)
E <- paste0("E", 1:5)
COMPASSION <- c("q_253", "q_90", "q_1763", "q_851", "q_1832")
TRUST <- c("q_1855", "q_4289", "q_377", "q_379", "q_871")
SAT <- paste0("Item.", 1:32)
SAT_KEY <- c(1, 4, 5, 2, 3, 1, 2, 1, 3, 1, 2, 4, 2, 1, 5, 3, 4, 4, 1, 4, 3, 3, 4, 1, 3, 5, 1, 3, 1, 5, 4, 5)

read_set <- function(name) read.csv(file.path("imvlib", "datasets", paste0(name, ".csv")))

# Responses, and in `about` what a test needs to select the same ones.
responses <- function(dataset, items = NULL, reverse = character(), group = NULL, complete = FALSE) {
  file <- read_set(dataset)
  if (is.null(items)) items <- setdiff(names(file), "gender")
  if (complete) file <- file[complete.cases(file[items]), ]
  if (!is.null(group)) file <- file[!is.na(file[[group]]), ]
  x <- file[items]
  x[reverse] <- 7 - x[reverse] # only bfi and spi, both 1 to 6, have reversed items
  about <- list(dataset = dataset, items = I(items), reverse = I(reverse), group = group, complete = complete, n = nrow(x))
  list(x = x, group = if (!is.null(group)) factor(file[[group]]), about = about)
}

# sat12 scored right or wrong. An omitted item, coded 8, becomes `omitted`: NA or 0.
sat12_scored <- function(omitted) {
  data <- responses("sat12", SAT)
  data$x[] <- Map(function(x, key) ifelse(x == 8, omitted, as.numeric(x == key)), data$x, SAT_KEY)
  data$about$omitted <- if (is.na(omitted)) "missing" else "wrong"
  data
}

# Under the 3PL, the slope of Item.12 has no finite estimate.
sat12_without_item_12 <- function() {
  data <- sat12_scored(0)
  data$x$Item.12 <- NULL
  data$about$items <- names(data$x)
  data
}

# verbal_aggression as right or wrong: "perhaps" counts as "yes".
aggression_in_two <- function() {
  data <- responses("verbal_aggression")
  data$x[data$x == 2] <- 1
  data$about$highest <- 1
  data
}

# mirt, or multipleGroup, with a fine grid and a tight tolerance. The default M-step may never meet
# that tolerance, and Newton's needs a start near the maximum, so one hands over to the other.
fit <- function(data, model = 1, ..., pars = NULL, SE = FALSE, traits = 1) {
  run <- function(cycles, ...) {
    settings <- list(
      data = data$x, model = model, ..., verbose = FALSE, quadpts = points(traits),
      technical = list(NCYCLES = cycles, theta_lim = limits(traits))
    )
    if (is.null(data$group)) do.call(mirt, settings) else do.call(multipleGroup, c(settings, list(group = data$group)))
  }
  rough <- suppressWarnings(run(12, ..., pars = pars))
  fitted <- run(500, ..., pars = mod2values(rough), optimizer = "NR", TOL = 1e-6, SE = SE)
  stopifnot(extract.mirt(fitted, "converged"))
  fitted
}
points <- function(traits) c(121, 41)[traits]
limits <- function(traits) c(-1, 1) * c(8, 5.5)[traits]

# Groups that share every item but `free`. The first is N(0, 1).
fit_groups <- function(data, itemtype, free = character(), ...) {
  fit(data, itemtype = itemtype, invariance = c(setdiff(names(data$x), free), "free_means", "free_var"), ...)
}

fit_family <- function(data, family, model = 1, ...) {
  if (family == "3pl") model <- mirt.model(gsub("J", ncol(data$x), "F = 1-J\nPRIOR = (1-J, g, norm, -1.4, 1)"))
  fit(data, model, itemtype = c(grm = "graded", gpcm = "gpcm", `2pl` = "2PL", `3pl` = "3PL")[[family]], ...)
}

first_scores <- function(fitted, method = "EAP", ...) {
  traits <- extract.mirt(fitted, "nfact")
  scores <- fscores(fitted, method = method, full.scores.SE = TRUE, quadpts = points(traits), theta_lim = limits(traits), ...)
  list(theta = unname(scores[1:10, 1:traits]), se = unname(scores[1:10, traits + 1:traits]))
}

# One group's population and items: mirt's own parameters, and the curves, which need no convention.
describe_group <- function(fitted) {
  traits <- extract.mirt(fitted, "nfact")
  theta <- if (traits == 1) matrix(-2:2) else rbind(c(0, 0), c(1, 0), c(0, 1), c(-1, 2))
  simple <- coef(fitted, simplify = TRUE)
  by_item <- function(f) sapply(rownames(simple$items), f, simplify = FALSE)
  list(
    mean = unname(simple$means), sd = unname(sqrt(diag(simple$cov))),
    correlation = if (traits == 2) simple$cov[2, 1],
    parameters = by_item(function(item) as.list(na.omit(simple$items[item, ]))),
    theta = drop(theta),
    probabilities = by_item(function(item) unname(probtrace(extract.item(fitted, item), theta)))
  )
}

standard_errors <- function(coefficients) {
  lapply(coefficients, function(block) if ("SE" %in% rownames(block)) as.list(na.omit(block["SE", ])))
}

describe <- function(data, fitted, ...) {
  common <- list(
    data = data$about, ..., loglik = extract.mirt(fitted, "logLik"),
    n_parameters = extract.mirt(fitted, "nest"), scores = first_scores(fitted)
  )
  errors <- coef(fitted, printSE = TRUE)
  if (is.null(data$group)) {
    return(c(common, describe_group(fitted), list(standard_errors = standard_errors(errors))))
  }
  c(common, list(groups = sapply(levels(data$group), simplify = FALSE, function(label) {
    c(describe_group(extract.group(fitted, label)), list(standard_errors = standard_errors(errors[[label]])))
  })))
}

write_values <- function(values, name) {
  path <- file.path("tests", "reference", paste0(name, ".json"))
  jsonlite::write_json(values, path, auto_unbox = TRUE, digits = I(9), null = "null", na = "null")
}
