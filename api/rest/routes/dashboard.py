"""The dashboard's pages, which are no part of the API."""

from fastapi import APIRouter

from ...dashboard import views
from ...discovery import modules_of

router = APIRouter(include_in_schema=False)
for _module in modules_of(views):
    router.include_router(_module.router)
