"""How the camera moves during a shot."""
