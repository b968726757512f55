"""Senses: reading the outside."""
