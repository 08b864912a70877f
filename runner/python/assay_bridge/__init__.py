"""All that an adapter needs from assay. The worker puts this package on the import path."""

from .call import Call
from .offer import Refused, Unsupported, offers
from .tensor import Tensor

__all__ = ["Call", "Refused", "Tensor", "Unsupported", "offers"]
