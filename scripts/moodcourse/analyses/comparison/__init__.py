"""Trajectory methods that ran on one data set, set against each other."""
