"""Fitting models with torch. Serving never imports this package."""
