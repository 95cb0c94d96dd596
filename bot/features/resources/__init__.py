"""Resource tracking and rests."""
