"""Character creation, GM requests and posted sheets."""
