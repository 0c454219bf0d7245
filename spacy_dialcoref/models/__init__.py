"""The registered architectures: Thinc models around the torch modules in `nn`."""

from . import architectures, encoder, listener

__all__ = ["architectures", "encoder", "listener"]
