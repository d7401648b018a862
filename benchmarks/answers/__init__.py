"""The table's cost, memory and recovery, each HTTP path's time, and the alerts' error rates."""
