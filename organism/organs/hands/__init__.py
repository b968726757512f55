"""Hands: every effect."""
