"""Which populations the study simulates."""

from itertools import product

POPULATIONS = {
    "normal": "Normal",
    "skewed": "Skewed",
    "heavy_tailed": "Heavy-tailed",
    "floor": "Pressed against the floor",
    "weibull": "Weibull curves",
    "two_arms": "Two arms, far apart",
    "shelf": "A peak with a flat shelf",
    "two_trials": "Two trials, far apart",
    "seven_points": "Skewed, on a 7-point scale",
    "flat": "Flat",
}
DROPOUT = {"none": "none", "ill": "17%", "middle": "the middle 40%"}
SINGLE_POPULATIONS = [
    *product(["normal", "skewed", "heavy_tailed", "floor", "weibull", "two_arms", "shelf"], ["none", "ill"]),
    ("two_trials", "ill"),
    ("seven_points", "ill"),
    ("flat", "middle"),
]
POWER_AT = (1357, 500, 200)
