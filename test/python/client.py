"""Signs in to the server at argv[1] with the key in argv[2], uses it, and prints what happened as JSON."""

import asyncio
import json
import sys
from urllib.parse import parse_qs, urlparse

import httpx
from mcp import ClientSession
from mcp.client.auth import OAuthClientProvider
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientMetadata

url, key = sys.argv[1:]


class Storage:
    def __init__(self):
        self.client = None
        self.tokens = []

    async def get_tokens(self):
        return self.tokens[-1] if self.tokens else None

    async def set_tokens(self, tokens):
        self.tokens.append(tokens)

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


class User:
    """Fills in the sign-in page, and brings back what it redirects with."""

    def __init__(self):
        self.redirects = []

    async def sign_in(self, page):
        async with httpx.AsyncClient() as browser:
            response = await browser.post(page, data={"key": key, "decision": "allow"})
        self.redirects.append(parse_qs(urlparse(response.headers["location"]).query))

    async def come_back(self):
        return self.redirects[-1]["code"][0], self.redirects[-1]["state"][0]


async def main():
    storage, user = Storage(), User()
    metadata = OAuthClientMetadata(redirect_uris=["http://localhost:3000/callback"])
    auth = OAuthClientProvider(url, metadata, storage, user.sign_in, user.come_back)

    async with httpx.AsyncClient(auth=auth) as http:
        is_sse = url.rstrip("/").endswith("/sse")
        transport = sse_client(url, auth=auth) if is_sse else streamable_http_client(url, http_client=http)
        async with transport as (read, write, *_), ClientSession(read, write) as session:
            await session.initialize()
            listed = await session.list_tools()
            before = await session.call_tool("get_order", {"id": "1"})
            # The SDK refreshes when its own clock says that the token has expired.
            auth.context.token_expiry_time = 1
            after = await session.call_tool("get_order", {"id": "2"})

    report = {
        "authMethod": storage.client.token_endpoint_auth_method,
        "tools": [tool.name for tool in listed.tools],
        "results": [json.loads(result.content[0].text) for result in (before, after)],
        "signIns": len(user.redirects),
        "accessTokens": len({tokens.access_token for tokens in storage.tokens}),
    }
    print(json.dumps(report))


asyncio.run(main())
