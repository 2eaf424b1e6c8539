# The 3PL with known abilities: a few items, with a sum of the other items as the ability.
source("tests/reference/common.R")

# mirt takes an ability as known when it is the covariate of a latent regression with slope 1 and
# almost no residual, and lies on the grid. This grid has a point at each quarter from -6 to 6.
given_the_rest <- function(data, count, centre, spread) {
  theta <- (rowSums(data$x[-(1:count)]) - centre) / spread
  model <- mirt.model(gsub("J", count, "F = 1-J\nPRIOR = (1-J, g, norm, -1.4, 1)"))
  run <- function(...) mirt(data$x[1:count], model, "3PL", covdata = data.frame(theta), formula = ~theta, ...)
  start <- run(pars = "values")
  start$value[start$name == "COV_11"] <- 1e-4
  start[start$item == "BETA", c("value", "est")] <- list(0:1, FALSE)
  fitted <- run(pars = start, quadpts = 49, TOL = 1e-7, verbose = FALSE)
  list(
    data = data$about, family = "3pl", centre = centre, spread = spread, loglik = extract.mirt(fitted, "logLik"),
    abc = unname(coef(fitted, simplify = TRUE, IRTpars = TRUE)$items[, 1:3])
  )
}

write_values(list(
  sat12 = given_the_rest(sat12_without_item_12(), 6, centre = 15, spread = 4),
  verbal_aggression = given_the_rest(aggression_in_two(), 6, centre = 8, spread = 4)
), "known_abilities")
