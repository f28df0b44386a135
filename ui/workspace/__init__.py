"""All that a link or scenario file holds, and how it is written and read."""

from .keys import normal_keys, query_of
from .reading import read_flat
from .view import View
from .workspace import Workspace

__all__ = ["View", "Workspace", "normal_keys", "query_of", "read_flat"]
