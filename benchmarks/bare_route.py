"""The yardstick for serving: one FastAPI route with fixed bytes. `bare_route.py FILE PORT`."""

import sys
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Response

app, body = FastAPI(), Path(sys.argv[1]).read_bytes()


@app.get("/")
async def fixed() -> Response:
    return Response(body, media_type="application/json")


uvicorn.run(app, port=int(sys.argv[2]), log_level="warning", access_log=False)
