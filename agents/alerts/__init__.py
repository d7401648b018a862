"""Alerts on an aspect whose negative share rises beyond chance."""
