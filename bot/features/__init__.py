"""One package per feature, with the layers handlers, cards, service, state and routes."""
