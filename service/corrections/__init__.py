"""An owner's corrections."""
