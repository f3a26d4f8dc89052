"""Recipes: their model, their Wrangle text, their forms, and flow files."""
