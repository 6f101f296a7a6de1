"""Serves the flows of flows_test.go with LangGraph and its SQLite checkpointer, and prints its port.

    pip install langgraph langgraph-checkpoint-sqlite langchain-openai aiohttp
    python langgraph_flows.py DATABASE MODEL_URL LENGTH PARALLEL
"""

import asyncio
import operator
import sys
import uuid
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypedDict

from aiohttp import web
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send
from pydantic import SecretStr

Work = Callable[[str], Awaitable[str]]


class Text(TypedDict):
    text: str


class Parts(Text):
    parts: Annotated[list[str], operator.add]


def chain(work: Work, length: int) -> StateGraph[Any]:
    async def step(state: Text) -> Text:
        return {"text": await work(state["text"])}

    graph = StateGraph(Text).add_sequence([(f"n{i}", step) for i in range(length)])
    return graph.add_edge(START, "n0").add_edge(f"n{length - 1}", END)


def split(work: Work) -> StateGraph[Any]:
    async def words(state: Parts) -> list[Send]:
        return [Send("part", {"text": word}) for word in state["text"].split()]

    async def part(state: Text) -> dict[str, list[str]]:
        return {"parts": [await work(state["text"])]}

    async def merge(state: Parts) -> Text:
        return {"text": "\n\n".join(state["parts"])}

    graph = StateGraph(Parts).add_node(part).add_node(merge).add_conditional_edges(START, words, ["part"])
    return graph.add_edge("part", "merge").add_edge("merge", END)


async def serve(database: str, model_url: str, length: int, parallel: int) -> None:
    model = ChatOpenAI(model="scripted", base_url=model_url, api_key=SecretStr("none"))

    async def transform(text: str) -> str:
        return text + "."

    async def ask(text: str) -> str:
        return (await model.ainvoke(text)).text

    async with AsyncSqliteSaver.from_conn_string(database) as saver:
        flows = {}
        for name, work in {"transform": transform, "model": ask}.items():
            flows[f"flow/chain_{name}"] = chain(work, length).compile(saver)
            flows[f"flow/split_{name}"] = split(work).compile(saver)

        async def run(request: web.Request) -> web.Response:
            asked = await request.json()
            state = await flows[asked["target"]].ainvoke(
                {"text": asked["input"]},
                {"configurable": {"thread_id": str(uuid.uuid4())}, "max_concurrency": parallel},
            )
            return web.json_response({"output": state["text"]})

        app = web.Application()
        app.router.add_post("/api/v1/runs", run)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        print(runner.addresses[0][1], flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])))
