"""What the `mcp` package's token, registration and revocation handlers ask of us."""

from contextlib import suppress
from dataclasses import dataclass

from anyio.to_thread import run_sync
from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    RefreshToken,
    RegistrationError,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import AnyUrl
from starlette.requests import Request

from ...core.access import Key
from ...core.errors import InvalidInput, Unauthenticated
from ...core.oauth import GrantToken, OAuthClient, TokenKind
from ...service.common.runtime import Runtime
from ...service.oauth import clients, grants
from ..rest.dependencies import caller_of, runtime_of
from .addresses import named_resource

Client = OAuthClientInformationFull


@dataclass
class Provider:
    """It serves one request. Authorization is not here: the consent page does that."""

    request: Request

    @property
    def _runtime(self) -> Runtime:
        return runtime_of(self.request)

    async def register_client(self, client_info: Client) -> None:
        try:
            client = await run_sync(
                clients.register_client,
                self._runtime,
                client_info.client_id,
                client_info.client_name or "",
                [str(uri) for uri in client_info.redirect_uris or ()],
                client_info.token_endpoint_auth_method or "none",
            )
        except InvalidInput as error:
            raise RegistrationError("invalid_redirect_uri", str(error)) from None
        # The handler replies with this object.
        client_info.client_secret = clients.client_secret(self._runtime.settings, client)
        client_info.redirect_uris = [
            uri for uri in client_info.redirect_uris or () if str(uri) in client.redirect_uris
        ]

    async def get_client(self, client_id: str) -> Client | None:
        if clients.has_document(client_id):
            # The document was checked at consent, and every code and token names its client.
            client = OAuthClient(id=client_id)
        elif not (client := await run_sync(clients.registered_client, self._runtime, client_id)):
            return None
        return Client(
            client_id=client.id,
            client_secret=clients.client_secret(self._runtime.settings, client),
            token_endpoint_auth_method=client.auth_method,
        )

    async def load_authorization_code(self, _: Client, code: str) -> AuthorizationCode | None:
        if not (found := await self._find(code, TokenKind.CODE)):
            return None
        token, grant = found
        assert token.binding
        return AuthorizationCode(
            code=code,
            client_id=grant.client,
            scopes=grants.scopes_of(grant),
            expires_at=token.expires_at.timestamp(),
            code_challenge=token.binding.challenge,
            redirect_uri=AnyUrl(token.binding.redirect_uri),
            redirect_uri_provided_explicitly=token.binding.redirect_was_sent,
        )

    async def load_refresh_token(self, _: Client, token: str) -> RefreshToken | None:
        if not (found := await self._find(token, TokenKind.REFRESH)):
            return None
        # A client may repeat the scopes that it first asked for. It gets the grant's own anyway.
        repeated = str((await self.request.form()).get("scope", "")).split()
        return RefreshToken(token=token, client_id=found[1].client, scopes=repeated)

    async def load_access_token(self, token: str) -> AccessToken | None:
        if not (found := await self._find(token, TokenKind.ACCESS)):
            return None
        return AccessToken(token=token, client_id=found[1].client, scopes=[])

    async def exchange_authorization_code(self, _: Client, code: AuthorizationCode) -> OAuthToken:
        return await self._redeem(code.code, TokenKind.CODE)

    async def exchange_refresh_token(
        self, _: Client, token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        return await self._redeem(token.token, TokenKind.REFRESH)

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        kind = TokenKind.ACCESS if isinstance(token, AccessToken) else TokenKind.REFRESH
        if found := await self._find(token.token, kind):
            visitor, reason = caller_of(self.request), "its client disconnected"
            await run_sync(grants.revoke_grant, self._runtime, visitor, found[1], reason)

    async def _find(self, text: str, kind: TokenKind) -> tuple[GrantToken, Key] | None:
        return await run_sync(grants.find_token, self._runtime, text, kind)

    async def _redeem(self, text: str, kind: TokenKind) -> OAuthToken:
        if not (found := await self._find(text, kind)):
            raise TokenError("invalid_grant", "The grant has been revoked.")
        token, grant = found
        await self._require_resource(grant)
        visitor = caller_of(self.request)
        try:
            access, refresh = await run_sync(grants.redeem, self._runtime, visitor, token, grant)
        except Unauthenticated as error:
            raise TokenError("invalid_grant", str(error)) from None
        return OAuthToken(
            access_token=access,
            refresh_token=refresh,
            expires_in=int(grants.LIFETIMES[TokenKind.ACCESS].total_seconds()),
            scope=" ".join(grants.scopes_of(grant)),
        )

    async def _require_resource(self, grant: Key) -> None:
        """The package does not compare a token request's `resource` with the grant's."""
        sent = str((await self.request.form()).get("resource", ""))
        with suppress(InvalidInput):
            if not sent or named_resource(self.request, sent).url == grant.resource:
                return
        raise TokenError("invalid_target", "The grant is for another resource.")
