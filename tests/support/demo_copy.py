"""The demo site on an origin whose pages a test may change."""

from agentlayer.fixtures.server import demo_files
from support.origin import Reply


def copy_of_demo(serve):
    origin = serve({})
    files = demo_files(origin.url)
    origin.routes = {path: Reply(text, type=kind) for path, (kind, text) in files.items()}
    return origin
