"""The MCP server: the table's tools, the knowledge as resources, and the prompts."""

import contextlib
import os
import signal
import time
from collections.abc import AsyncIterator, Iterator
from importlib.metadata import version
from typing import Any

import anyio
from anyio.to_thread import run_sync
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from trainsleuth.assistant.briefing import PROMPTS, brief
from trainsleuth.assistant.project import Project
from trainsleuth.assistant.tools.results import Answer
from trainsleuth.assistant.tools.runs import Run
from trainsleuth.assistant.tools.table import TOOLS, GetResult
from trainsleuth.assistant.tools.toolbox import Toolbox
from trainsleuth.assistant.wording import render
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.explain import explain
from trainsleuth.errors import TrainsleuthError
from trainsleuth.recorder.redaction import redact

WAIT_SECONDS = 50.0  # Under the 60 s at which many MCP clients give up on a request.
_PROGRESS_SECONDS = 1.0
_ENTRY_URI = "trainsleuth://knowledge/"

Context = ServerRequestContext[Any]


class Service:
    def __init__(self, project: Project, wait_seconds: float = WAIT_SECONDS) -> None:
        self._project, self._wait_seconds = project, wait_seconds
        self._toolbox = Toolbox.for_project(project, TOOLS)
        self._results = self._toolbox.bench.results
        self.server = Server(
            "trainsleuth",
            version=version("trainsleuth"),
            instructions=render("parts/server"),
            lifespan=self._lifespan,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
        )

    async def serve(self) -> None:
        """Over standard input and output, until the host closes them or sends a signal."""
        async with anyio.create_task_group() as tasks, stdio_server() as (reader, writer):
            tasks.start_soon(self._end_on_signal)
            await self.server.run(reader, writer, self.server.create_initialization_options())
            tasks.cancel_scope.cancel()

    async def _end_on_signal(self) -> None:
        with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM, signal.SIGHUP) as signals:
            signum = await anext(signals)
            self._results.stop_all()
            os._exit(128 + signum)  # The thread that reads standard input cannot be cancelled.

    @contextlib.asynccontextmanager
    async def _lifespan(self, _: Server[None]) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self._results.stop_all()

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=tool.name,
                description=definition["description"],
                input_schema=definition["parameters"],
                annotations=types.ToolAnnotations(
                    read_only_hint=tool.read_only,
                    destructive_hint=tool.destructive,
                    open_world_hint=not tool.read_only,
                ),
            )
            for tool, definition in zip(TOOLS, self._toolbox.definitions(), strict=True)
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(
        self, context: Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        # The host asks for approval, going by the hints.
        found = await run_sync(self._toolbox.call, call.name, call.arguments or {}, lambda _: None)
        if isinstance(found, Run):
            found = await self._follow(found, context, own=call.name != GetResult.name)
        # Text alone: hosts disagree on which part to show when a result has a structured one too.
        content: list[types.ContentBlock] = [types.TextContent(type="text", text=found.text)]
        return types.CallToolResult(content=content, is_error=found.is_error)

    async def _follow(self, run: Run, context: Context, *, own: bool) -> Answer:
        """Cancelling the call that started a run stops it. Cancelling a poll does not."""
        deadline = time.monotonic() + self._wait_seconds
        try:
            while (left := deadline - time.monotonic()) > 0:
                if await run_sync(run.wait, min(left, _PROGRESS_SECONDS)):
                    break
                message = redact(run.last_lines(1)) or None
                await context.session.report_progress(run.seconds, message=message)
            return await run_sync(self._results.answer, run)
        except anyio.get_cancelled_exc_class():
            if own:
                with anyio.CancelScope(shield=True):
                    await run_sync(run.stop)
            raise

    async def _list_resources(self, *_: object) -> types.ListResourcesResult:
        resources = [
            types.Resource(
                uri=_ENTRY_URI + entry.id,
                name=entry.id,
                title=entry.title,
                mime_type="text/markdown",
            )
            for entry in (await self._case()).catalog
        ]
        return types.ListResourcesResult(resources=resources)

    async def _read_resource(
        self, _: Context, request: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        catalog = (await self._case()).catalog
        with _as_protocol_error():
            text = explain(catalog, request.uri.removeprefix(_ENTRY_URI))
        page = types.TextResourceContents(uri=request.uri, text=text, mime_type="text/markdown")
        return types.ReadResourceResult(contents=[page])

    async def _list_prompts(self, *_: object) -> types.ListPromptsResult:
        symptom = types.PromptArgument(
            name="symptom", description="What goes wrong, in your words."
        )
        prompts = [
            types.Prompt(name=name, description=purpose, arguments=[symptom])
            for name, purpose in PROMPTS.items()
        ]
        return types.ListPromptsResult(prompts=prompts)

    async def _get_prompt(
        self, _: Context, request: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        symptom = (request.arguments or {}).get("symptom")
        with _as_protocol_error():
            text = await run_sync(brief, request.name, self._project, symptom)
        message = types.PromptMessage(
            role="user", content=types.TextContent(type="text", text=text)
        )
        return types.GetPromptResult(description=PROMPTS[request.name], messages=[message])

    async def _case(self) -> Case:
        with _as_protocol_error():
            return await run_sync(Case.open, self._project.root)


@contextlib.contextmanager
def _as_protocol_error() -> Iterator[None]:
    try:
        yield
    except (TrainsleuthError, OSError) as error:
        raise MCPError(types.INVALID_PARAMS, str(error)) from error
