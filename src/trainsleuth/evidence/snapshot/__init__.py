"""What a stretch of the run computed: its values, its events, and one graph of its operations."""

from trainsleuth.evidence.snapshot.arrays import Array
from trainsleuth.evidence.snapshot.graph import Graph, Node
from trainsleuth.evidence.snapshot.site import Site
from trainsleuth.evidence.snapshot.snapshot import Snapshot

__all__ = ["Array", "Graph", "Node", "Site", "Snapshot"]
