"""The games and the dice. Synchronous and pure: no Discord, database, clock or randomness."""
