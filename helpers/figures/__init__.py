"""Figures: a plot is plain data, which Python computes and either a canvas or matplotlib draws."""
