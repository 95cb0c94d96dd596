"""The roll log, dice statistics, odds and seed reveals."""
