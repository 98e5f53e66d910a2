"""Files as data: addresses, so that one page can hold them all."""

import gzip
from base64 import b64encode
from functools import cache
from urllib.parse import quote

from subgrad.render.assets import PLOTLY, static_bytes
from subgrad.render.modules import module_source, modules_for

UNRESERVED = "!$'()*+,/:;=?@[]^`{|}"


def packed_address(content: bytes) -> str:
    return f"data:application/gzip;base64,{b64encode(content).decode()}"


def image_address(svg: bytes) -> str:
    # Matplotlib's paths are mostly spaces and digits, which base64 would swell by a third.
    return f"data:image/svg+xml,{quote(svg, safe=f'{UNRESERVED} ')}"


@cache
def plotly_address() -> str:
    return packed_address(gzip.compress(static_bytes(PLOTLY), 6, mtime=0))


@cache
def import_map(entry: str) -> dict[str, dict[str, str]]:
    """The module `entry` and all that it needs, by full names: data: has no relative ones."""
    addresses = {
        name: f"data:text/javascript,{quote(module_source(name)[0], safe=f'{UNRESERVED} ')}"
        for name in modules_for(entry)
    }
    return {"imports": addresses}
