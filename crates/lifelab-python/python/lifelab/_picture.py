"""A picture, an animation or a plot, which a notebook shows."""

import base64
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lifelab import _native


@dataclass(frozen=True)
class Picture:
    """The contents of a picture file, whose `format` is "png", "svg" or "gif"."""

    format: str
    data: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a file whose name ends as its format does. A failure leaves an older file whole."""
        if Path(path).suffix.lower() != f".{self.format}":
            raise ValueError(f"this picture is saved to a name that ends in .{self.format}, not to {path}")
        _native.replace_file(os.path.expanduser(path), self.data)

    def _repr_mimebundle_(self, **_choices: object) -> dict[str, str]:
        if self.format == "svg":
            return {"image/svg+xml": self.data.decode()}
        encoded = base64.b64encode(self.data).decode()
        if self.format == "png":
            return {"image/png": encoded}
        # Not every notebook shows image/gif, but all show it in HTML.
        return {"text/html": f'<img alt="animation" src="data:image/gif;base64,{encoded}">'}


@dataclass(frozen=True)
class Plot(Picture):
    """A chart. Its `data` is SVG, and it can be saved as SVG or as PNG."""

    _png: bytes | Callable[[], bytes] = field(repr=False, compare=False)

    @classmethod
    def _of(cls, figure: _native.Figure) -> "Plot":
        return cls("svg", figure.svg(), figure.png)

    def png(self) -> Picture:
        """The same chart in pixels."""
        return Picture("png", self._png() if callable(self._png) else self._png)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a file whose name ends in .svg or .png. A failure leaves an older file whole."""
        ending = Path(path).suffix.lower()
        if ending not in (".svg", ".png"):
            raise ValueError(f"a plot is saved to a name that ends in .svg or .png, not to {path}")
        Picture.save(self.png() if ending == ".png" else self, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Plot, (self.format, self.data, self.png().data)
