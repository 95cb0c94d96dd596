"""Discord code shared by features: dispatching, routing, responses, components and modals."""
