# C2 for the 3PL and for groups, by routes on which mirt's derivatives are right: see README.md.
source("tests/reference/common.R")

# mirt differentiates a user's own item numerically. `run` builds the model of such items, which is
# given the estimates of `fitted`, and is not fitted again.
c2_at <- function(run, values, fitted, ...) {
  copy <- run(pars = values, TOL = NaN, verbose = FALSE, quadpts = points(1), technical = list(theta_lim = limits(1)), ...)
  stopifnot(abs(extract.mirt(copy, "logLik") - extract.mirt(fitted, "logLik")) < 0.01)
  as.list(M2(copy, type = "C2", calcNull = FALSE, quadpts = points(1), theta_lim = limits(1)))
}

three_pl <- function(data) {
  fitted <- fit_family(data, "3pl")
  own <- createItem("own", par = c(a = 1, d = 0, floor = 0.2), est = rep(TRUE, 3), P = function(par, Theta, ncat) {
    right <- par[3] + (1 - par[3]) * plogis(par[1] * Theta + par[2])
    cbind(1 - right, right)
  })
  run <- function(...) mirt(data$x, 1, "own", customItems = list(own = own), ...)
  values <- run(pars = "values")
  values$value[values$item != "GROUP"] <- t(coef(fitted, simplify = TRUE)$items[, 1:3])
  list(data = data$about, family = "3pl", overall = c2_at(run, values, fitted))
}

# The groups are cut to one size, and the second's mean and SD become parameters of its items.
equal_groups <- function(data, free = character()) {
  data$about$per_group <- min(table(data$group))
  kept <- ave(seq_along(data$group), data$group, FUN = seq_along) <= data$about$per_group
  data[c("x", "group")] <- list(data$x[kept, ], data$group[kept])
  data$about$n <- sum(kept)
  fitted <- fit_groups(data, "graded", free)

  start <- c(mean = 0, sd = 1, a = 1, d = 2:-2)
  own <- createItem("own", par = start, est = rep(TRUE, 8), P = function(par, Theta, ncat) {
    at_least <- plogis(outer(par[3] * (par[1] + par[2] * Theta[, 1]), par[4:8], "+"))
    cbind(1, at_least) - cbind(at_least, 0)
  })
  run <- function(...) multipleGroup(data$x, 1, data$group, itemtype = "own", customItems = list(own = own), ...)
  values <- run(pars = "values")
  estimates <- lapply(coef(fitted, simplify = TRUE), function(group) rbind(group$means, sqrt(group$cov[1]), t(group$items)))
  values$value[values$item != "GROUP"] <- unlist(estimates)
  of_population <- values$name %in% c("mean", "sd")
  values$est[of_population & values$group == "1"] <- FALSE
  tied <- values$est & (of_population | !values$item %in% free)
  ties <- split(values$parnum[tied], paste(values$name, ifelse(of_population, "", values$item))[tied])
  list(data = data$about, family = "grm", free = I(free), overall = c2_at(run, values, fitted, constrain = unname(ties)))
}

write_values(list(
  sat12_3pl = three_pl(sat12_without_item_12()),
  verbal_aggression_3pl = three_pl(aggression_in_two()),
  bfi_equal_groups = equal_groups(responses("bfi", N, group = "gender", complete = TRUE), "N5"),
  spi_equal_groups = equal_groups(responses("spi", COMPASSION, group = "sex", complete = TRUE))
), "c2")
