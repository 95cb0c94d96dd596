"""Characters, drafts, requests and grants."""
