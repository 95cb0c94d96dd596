"""Tables, their settings and house rules."""
