"""`soiree demo`: the real bot in a simulated server, shown in a browser page. It needs the `demo` extra."""

from importlib.util import find_spec

from bot.domain.errors import SoireeError

from ..settings import Settings


def run_demo(settings: Settings, *, port: int = 0, browser: bool = True) -> None:
    if not all(find_spec(module) for module in ("simcord", "linkify_it", "av")):
        raise SoireeError(
            "The demo needs Soirée's `demo` extra, which is not installed. In the source folder, use "
            '`uv run --extra demo soiree demo` or `pip install ".[demo]"`. For a wheel, put [demo] after its file name.'
        )
    from .process import serve_demo

    serve_demo(settings, port, browser)
