"""Everything but the user interface. Imports are relative, so that this loads as `prepwork.core` too."""
