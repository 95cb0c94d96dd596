"""Code shared by features: the caller, the table context, transactions and lookups."""
