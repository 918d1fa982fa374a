"""Playback: pictures from the decoder, and sound through VLC or Qt."""
