"""The style sheets, script and icon."""

from starlette.responses import Response

from ....core.errors import NotFound
from ..routing import page_router
from ..templating import assets

router = page_router()
_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in assets():
        raise NotFound("There is no such file.")
    forever = {"Cache-Control": "max-age=31536000, immutable"}  # links carry a digest
    return Response(assets()[name], headers=forever, media_type=_TYPES[name.rpartition(".")[2]])
