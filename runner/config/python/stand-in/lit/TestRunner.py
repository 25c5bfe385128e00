"""Only test formats use this module, and those need the real lit. It is here so that they can be refused by name."""
