"""Use cases for conditions and the saves that they require."""
