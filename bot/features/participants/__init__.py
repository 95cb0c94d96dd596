"""The characters and foes that a command can name, and the fight that holds the foes."""
