"""Pure functions over text. Nothing here touches a file, a clock or the network."""
