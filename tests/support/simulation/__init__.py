"""A seeded random session of whole tables on the real bot, checked after every interaction."""
