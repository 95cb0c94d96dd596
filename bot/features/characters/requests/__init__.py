"""Requests to the GM and their rulings."""
