"""How the pipeline and the providers are doing."""

from grafana_foundation_sdk.builders import dashboard

from deploy.dashboards.parts import HERE, bars, board, lines

SWEEP = f'{HERE}, sweep=~"$sweep"'


def rate(counter: str, by: str) -> str:
    return f"sum by ({by}) (rate({counter}{{{HERE}}}[$__rate_interval]))"


def verdicts(state: str) -> str:
    return f'max by (sweep) (butfor_sweep_verdicts{{{SWEEP}, state="{state}"}})'


def operations() -> dashboard.Dashboard:
    panels = [
        bars(
            "Progress",
            "Of the verdicts announced so far.",
            "percent",
            f"100 * {verdicts('done')} / ({verdicts('expected')} > 0)",
            "{{sweep}}",
        ),
        lines(
            "Verdicts",
            "Done includes failed, which running the sweep again retries.",
            "short",
            f"max by (sweep, state) (butfor_sweep_verdicts{{{SWEEP}}})",
            "{{sweep}} {{state}}",
        ),
        lines(
            "Lag",
            "Unfinished records. Evidence stays unfinished while its item is open.",
            "short",
            f'max by (topic) (butfor_lag{{{HERE}, topic!="dead-letters"}})',
            "{{topic}}",
        ),
        lines(
            "Messages",
            "Taken from each topic.",
            "ops",
            rate("butfor_messages_total", "topic"),
            "{{topic}}",
        ),
        lines(
            "Calls and retries",
            "Throttled and retried attempts are made again. A stopped one pauses the gateway.",
            "reqps",
            rate("butfor_attempts_total", "model, outcome"),
            "{{model}} {{outcome}}",
        ),
        lines(
            "Latency, 95th percentile",
            "Of successful calls, without the wait for a rate limit.",
            "s",
            f"histogram_quantile(0.95, {rate('butfor_call_seconds_bucket', 'model, le')})",
            "{{model}}",
        ),
        lines(
            "Tokens a minute",
            "Input includes cached.",
            "short",
            f"60 * {rate('butfor_tokens_total', 'model, kind')}",
            "{{model}} {{kind}}",
        ),
        lines(
            "Cost an hour",
            "Zero for a model whose price is unknown.",
            "currencyUSD",
            f"3600 * {rate('butfor_cost_dollars_total', 'model')}",
            "{{model}}",
        ),
        lines(
            "Unreadable replies",
            "Samples in which no answer was found.",
            "percent",
            f"max by (sweep, model) (butfor_unreadable{{{SWEEP}}})",
            "{{sweep}} {{model}}",
        ),
        lines(
            "Dead letters",
            "Those not yet replayed. `butfor kafka dead-letters` gives the reasons.",
            "short",
            f'max(butfor_lag{{{HERE}, topic="dead-letters"}})',
            "waiting",
        ),
        lines(
            "Paused gateways",
            "The key was refused, the quota is spent, or the provider stayed down.",
            "short",
            f"sum by (model) (butfor_model_paused{{{HERE}}})",
            "{{model}}",
        ),
        lines(
            "Rebalances a minute",
            "A steady rate means that replicas are restarting or being scaled.",
            "short",
            f"60 * {rate('butfor_rebalances_total', 'topic')}",
            "{{topic}}",
        ),
    ]
    page = board("operations")
    for panel in panels:
        page.with_panel(panel)
    return page
