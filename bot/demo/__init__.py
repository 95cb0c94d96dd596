"""The browser demo. It requires the `demo` extra."""
