"""butfor serve, and butfor kafka."""

import json
import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from butfor.cli import INCOMPLETE
from butfor.cli.options import Config, Kafka, Methods, Models

if TYPE_CHECKING:
    from butfor_shared.runtime.kafka.bus import Bus

app = typer.Typer(help="Topics, sweeps, streams and dead letters.", no_args_is_help=True)


def serve(
    service: Annotated[
        str,
        typer.Argument(
            help="pair-finder, prompt-renderer, factual-sampler, counterfactual-sampler, "
            "model-gateway, decision-aggregator, graph-builder, metrics, or all."
        ),
    ],
    kafka: Kafka = None,
    model: Models = None,
    method: Methods = None,
    concurrency: Annotated[int | None, typer.Option(help="Calls in flight per model.")] = None,
    host: Annotated[str | None, typer.Option(help="For probes. [default: 127.0.0.1]")] = None,
    port: Annotated[int | None, typer.Option(help="For probes. [default: 9400]")] = None,
    ledger: Annotated[Path | None, typer.Option(help="The metrics service's file.")] = None,
    config: Config = None,
) -> None:
    """Run one service against Kafka.

    A gateway serves the models that are named. The pair-finder gives the models and methods
    to documents that come with no sweep.
    """
    from butfor import serving
    from butfor.run.loops import run_blocking
    from butfor.serving.logs import log_as_json
    from butfor_shared.errors import BadInput
    from butfor_shared.settings import load_settings

    work = {"model": model, "method": method, "concurrency": concurrency, "ledger": ledger}
    settings = load_settings(config, kafka=kafka, host=host, port=port, **work)
    log_as_json(service)
    try:
        run_blocking(serving.serve(service, settings))
    except BadInput:
        raise
    except Exception:
        logging.getLogger("butfor").exception("%s has failed", service)
        raise typer.Exit(INCOMPLETE) from None


@app.command()
def topics(kafka: Kafka = None, model: Models = None, config: Config = None) -> None:
    """List the topics, their settings, and the access that each service needs."""
    from butfor.cli.kafka_tables import show_topics
    from butfor_shared.settings import load_settings

    show_topics(load_settings(config, kafka=kafka, model=model))


@app.command()
def asyncapi(config: Config = None) -> None:
    """Print the contract for other systems."""
    from butfor_shared.runtime.kafka.asyncapi import contract
    from butfor_shared.settings import load_settings

    print(json.dumps(contract(load_settings(config).kafka_prefix), indent=1))


@app.command()
def sweeps(kafka: Kafka = None, config: Config = None) -> None:
    """List the sweeps that have been submitted."""
    from butfor.cli.kafka_tables import show_sweeps

    _on_cluster(show_sweeps, kafka, config)


@app.command()
def cancel(
    sweep: Annotated[str, typer.Argument(help="A sweep's id, or its run folder.")],
    kafka: Kafka = None,
    config: Config = None,
) -> None:
    """Stop a sweep's spending. Its own command takes it up again."""
    from butfor.cli.terminal import say
    from butfor.run.control import Control
    from butfor.run.folder import RunFolder

    if Path(sweep).is_dir():
        with RunFolder.open(Path(sweep)) as folder:
            sweep = folder.manifest.sweep.id

    async def send(bus: "Bus") -> None:
        async with Control.open(bus) as control:
            say(f"Cancelled {await control.cancel(sweep)}")

    _on_cluster(send, kafka, config)


@app.command()
def copy(
    out: Annotated[Path, typer.Argument(help="The run folder to make, or to add to.")],
    sweep: Annotated[str, typer.Option(help="The start of the sweeps' ids.")] = "stream-",
    kafka: Kafka = None,
    config: Config = None,
) -> None:
    """Copy the results of published documents into a run folder, and write its report."""
    from butfor.cli.terminal import say
    from butfor.results.outputs import write_results
    from butfor.run.copying import copy_stream
    from butfor.run.folder import RunFolder

    _on_cluster(lambda bus: copy_stream(bus, out, sweep), kafka, config)
    with RunFolder.open(out, alone=True) as folder:
        write_results(folder)
        count, unfinished = len(folder.documents.entries()), len(folder.unfinished())
    say(f"{out} holds {count} documents, of which {unfinished} are unfinished or failed.")


@app.command()
def dead_letters(
    replay: Annotated[
        bool, typer.Option("--replay", help="Send them back to their topics.")
    ] = False,
    kafka: Kafka = None,
    config: Config = None,
) -> None:
    """List the messages that could not be handled, with the reasons."""
    from butfor.cli.kafka_tables import show_dead_letters

    _on_cluster(lambda bus: show_dead_letters(bus, replay), kafka, config)


def _on_cluster(
    action: Callable[["Bus"], Awaitable[None]], kafka: str | None, config: Path | None
) -> None:
    from butfor.run.loops import run_blocking
    from butfor_shared.runtime.kafka.bus import connect
    from butfor_shared.settings import load_settings

    async def act() -> None:
        async with connect(load_settings(config, kafka=kafka)) as bus:
            await action(bus)

    run_blocking(act())
