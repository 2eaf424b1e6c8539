"""The InterModel Vigorish: how much better one set of predictions is than another."""
