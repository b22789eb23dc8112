"""The project folder: its manifest, its items and their provenance, and safe writes."""

from engine.project.change import Change, Draft
from engine.project.folder import Project
from engine.project.items import Facts, Item, Link, Need, Recipe
from engine.project.manifest import MANIFEST_NAME
from engine.project.style import Category, Layer, Style

__all__ = [
    "MANIFEST_NAME",
    "Category",
    "Change",
    "Draft",
    "Facts",
    "Item",
    "Layer",
    "Link",
    "Need",
    "Project",
    "Recipe",
    "Style",
]
